"""Instructions as text, for code that has no source."""

from functools import cache
from typing import Any


@cache
def _engine(thumb: bool) -> Any:
    import capstone

    engine = capstone.Cs(
        capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB if thumb else capstone.CS_MODE_ARM
    )
    engine.syntax = capstone.CS_OPT_SYNTAX_NOREGNAME
    return engine


def instruction_size(code: bytes, thumb: bool) -> int:
    """Thumb's `bl` is two halfwords that count as one instruction."""
    return 4 if not thumb or (len(code) >= 4 and code[1] >> 3 == 0x1E and code[3] >= 0xF8) else 2


def disassemble(code: bytes, address: int, thumb: bool) -> str:
    """The first instruction of `code`, or its number where it is not one."""
    size = instruction_size(code, thumb)
    if len(code) < size:
        return ""
    for _, _, mnemonic, operands in _engine(thumb).disasm_lite(code[:size], address, 1):
        return (
            f"{'swi' + mnemonic[3:] if mnemonic.startswith('svc') else mnemonic} {operands}".strip()
        )
    value = int.from_bytes(code[:size], "little")
    return f".hword {value:#06x}" if size == 2 else f".word {value:#010x}"
