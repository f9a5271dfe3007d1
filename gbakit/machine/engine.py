"""Sets Unicorn up to run a state's slots, with the compiled block hook."""

import ctypes
import struct
from functools import cache

import unicorn
from unicorn import (
    UC_ARCH_ARM,
    UC_HOOK_BLOCK,
    UC_HOOK_MEM_WRITE_PROT,
    UC_MODE_ARM,
    UC_PROT_EXEC,
    UC_PROT_READ,
    arm_const,
)
from unicorn.unicorn_py3.unicorn import Uc, uclib

from gbakit.base.language import tr
from gbakit.errors import GbakitError
from gbakit.machine.native import loader
from gbakit.machine.records.handlers import names
from gbakit.machine.records.ir import CARRY, SLOT_SHIFT, SLOTS
from gbakit.machine.windows_memory import committing_at_once

PAGE_BYTES = 1 << 18  # Unicorn links blocks directly only within a page
TRANSLATION_BYTES = 32 << 20  # Unicorn would reserve 1 GiB
# Unicorn 2.1.4 on any 64-bit host: where `struct uc_struct` keeps its pointer to the CPU, and how
# far into the CPU its register file may lie.
CPU_POINTER, CPU_SIZE = 440, 0x10000
VERSION = (2, 1, 4)
_PROBE = (0x1BADB002, 0x600DF00D)


def _wrong_unicorn() -> GbakitError:
    version = ".".join(map(str, VERSION))
    return GbakitError(
        tr(
            "this build of Unicorn is not the {version} that gbakit needs; reinstall it",
            version=version,
        ),
        name="wrong-unicorn",
    )


def check_version() -> None:
    """Refuse any library whose structures may differ, before a pointer into them is followed."""
    packed = unicorn.uc_version()[
        2
    ]  # of the library, which may not be the one that its binding came with
    if tuple(packed.to_bytes(4, "big")[:3]) != VERSION or ctypes.sizeof(ctypes.c_void_p) != 8:
        raise _wrong_unicorn()


@cache
def _load() -> None:
    check_version()
    names = ("uc_emu_start", "uc_emu_stop", "uc_reg_write", "uc_ctl")
    symbols = {
        name: ctypes.cast(getattr(uclib, name), ctypes.c_void_p).value or 0 for name in names
    }
    loader.load(*loader.CONSOLE, symbols=symbols)


@cache
def handlers() -> list[int]:
    """The addresses for CodeCache.handlers."""
    _load()
    return [loader.address_of(name) for name in names()]


class Engine:
    """One Unicorn, whose only memory is the slots at `code`."""

    def __init__(self, state: int, code: int) -> None:
        _load()
        self._unicorn = Uc(UC_ARCH_ARM, UC_MODE_ARM, arm_const.UC_CPU_ARM_TI925T)
        self._unicorn.ctl_set_page_size(PAGE_BYTES)
        self._unicorn.ctl_set_tcg_buffer_size(TRANSLATION_BYTES)
        with committing_at_once(TRANSLATION_BYTES):  # the first mapping makes that buffer
            self._unicorn.mem_map_ptr(0, SLOTS << SLOT_SHIFT, UC_PROT_READ | UC_PROT_EXEC, code)
        self.handle = int(self._unicorn._uch.value or 0)
        # Straight to the library: the binding would put Python between it and the hook.
        hook, data = ctypes.c_void_p(loader.address_of("on_block")), ctypes.c_void_p(state)
        everywhere = ctypes.c_uint64(1), ctypes.c_uint64(0)
        added = ctypes.byref(ctypes.c_size_t())
        uclib.uc_hook_add(self._unicorn._uch, added, UC_HOOK_BLOCK, hook, data, *everywhere)
        # With no hook on memory, Unicorn walks its whole TLB after each translation. This one
        # is never called, as the slots hold no store.
        uclib.uc_hook_add(
            self._unicorn._uch, added, UC_HOOK_MEM_WRITE_PROT, hook, data, *everywhere
        )
        self.register_file = self._find_register_file()

    def _find_register_file(self) -> int:
        """The hook uses the registers in place, as a call for each would halve its speed."""
        self._unicorn.reg_write(arm_const.UC_ARM_REG_R0, _PROBE[0])
        self._unicorn.reg_write(arm_const.UC_ARM_REG_R1, _PROBE[1])
        self._unicorn.reg_write(arm_const.UC_ARM_REG_APSR_NZCV, 0xB0000000)
        cpu = ctypes.c_size_t.from_address(self.handle + CPU_POINTER).value
        for page in range(cpu, cpu + CPU_SIZE, 512):
            found = ctypes.string_at(page, 520).find(struct.pack("<2I", *_PROBE))
            if found >= 0:
                flags = struct.unpack("<4I", ctypes.string_at(page + found + 4 * CARRY, 16))
                if flags[0] == (flags[1] >> 31) == (flags[2] >> 31) == 1 and flags[3]:
                    return page + found
        raise _wrong_unicorn()

    def forget_all(self) -> None:
        """Drop everything that has been translated."""
        self._unicorn.ctl_flush_tb()
