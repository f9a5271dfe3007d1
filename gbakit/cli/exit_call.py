"""`run -S SWI -R REGISTER`: a ROM that tests itself, run as `mgba-rom-test` runs it."""

import re
from typing import Any

import click

from gbakit.base.language import tr
from gbakit.console.cpu_registers import Registers
from gbakit.console.gba import GBA
from gbakit.console.interface import Console
from gbakit.errors import InputError, ProgramError
from gbakit.hardware import signed
from gbakit.source.tokens import register_number

_STOP = "3"


class ExitCall:
    def __init__(self, call: str | None, register: str | None) -> None:
        text = _STOP if call is None else call
        # As C reads a number: a leading 0 means octal.
        is_number = re.fullmatch(r"(?i)0x[0-9a-f]{1,8}|0[0-7]{0,8}|[1-9][0-9]{0,8}", text)
        self._call = int(text, 8 if text.isdigit() and text[0] == "0" else 0) if is_number else 256
        if self._call > 255:
            message = tr(
                "-S takes the number of a BIOS call, from 0 to 0xff, not {text}", text=text
            )
            raise InputError(message, name="usage")
        self._register = None if register is None else register_number(register.lower())
        if register is not None and self._register is None:
            message = tr("-R takes a register, from r0 to r15, not {text}", text=register)
            raise InputError(message, name="usage")
        self._registers: Registers | None = None

    def run(self, gba: GBA, frames: int) -> bool:
        """Whether the program goes on. One that has crashed will never make the call."""
        self._registers = gba.run_to_exit(self._call, within=frames)
        return self._registers is None and all(f.name != "crash" for f in gba.findings)

    def finish(self, console: Console, document: dict[str, Any], as_json: bool) -> int:
        """Say how it ended, and give the exit code."""
        call = f"swi {self._call:#04x}"
        if self._registers is None:
            message = tr(
                "the program has not ended with `{call}` by frame {frame}",
                call=call,
                frame=console.frame,
            )
            raise ProgramError(message, name="never-exited")
        status = 0 if self._register is None else getattr(self._registers, f"r{self._register}")
        document["status"] = signed(status)
        if not as_json:
            click.echo(
                tr("it ended with `{call}` and status {status}", call=call, status=signed(status))
            )
        # An exit code has 8 bits, and a status of 256 is no success.
        return status & 0xFF or int(status != 0)
