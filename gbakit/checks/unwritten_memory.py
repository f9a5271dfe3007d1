"""Reads of RAM that nothing has written."""

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr, tr_later
from gbakit.checks.incident_context import IncidentContext, number
from gbakit.checks.memory_access import how_to_copy
from gbakit.toolchain.elf import Section


def read(ctx: IncidentContext) -> Finding | None:
    address, found = ctx.address, ctx.instruction
    section = next((s for s in ctx.program.sections if s.address <= address < s.end), None)
    if section and section.has_contents:
        return _not_copied(ctx, section)
    on_stack = not ctx.by_cpu or found.base == hw.SP
    if not ctx.value or (on_stack and not ctx.by_dma and found.kind == "load many"):
        return None  # compilers pop spare words, and a wrong `pop` is told by what follows it
    is_local = ctx.registers[hw.SP] <= address < hw.USER_STACK and not section
    if is_local and ctx.size == 1:
        return None  # C libraries look one byte past the text in a buffer
    heap = ctx.program.symbols.get("__eheap_start")
    is_allocated = heap is not None and heap <= address < (hw.IWRAM << 24) and not section
    if (is_local or is_allocated) and ctx.by_cpu and _is_compiled(ctx):
        return None  # a compiler copies a struct's padding, and reads a word to set a bit-field
    if not section and (finding := _meant_for_ewram(ctx)):
        return finding
    if section:
        fix = tr(
            '`.include "start.s"`, which clears {section}, or store a first value',
            section=section.name,
        )
    else:
        fix = tr("store a first value before reading it, or check the address")
    return ctx.warning(
        "unwritten-read",
        ctx.access_message(
            tr_later("this reads {address}, which nothing has written"),
            tr_later("{actor}, started here, reads {address}, which nothing has written"),
            address=ctx.named(address),
        ),
        tr("it is 0 here, but after a reset or a flash cartridge's menu RAM may hold anything"),
        fix,
    )


def _is_compiled(ctx: IncidentContext) -> bool:
    if not ctx.program.symbols:  # nothing would say so
        return False
    place = ctx.place(ctx.pc)
    is_c = place.path is not None and place.path.suffix.lower() in (".c", ".h", ".cpp", ".cc")
    return is_c or place.routine.removeprefix("__aeabi_").startswith(("memcpy", "memmove"))


def _meant_for_ewram(ctx: IncidentContext) -> Finding | None:
    """A cartridge reads its own data at the address that it would have in a multiboot program."""
    program, in_rom = ctx.program, ctx.address + ((hw.ROM - hw.EWRAM) << 24)
    label = ctx.label_on(in_rom) if program.kind_at(in_rom) == "data" else ""
    if not label or ctx.address.to_bytes(4, "little") not in program.rom:
        return None
    return ctx.warning(
        "unwritten-read",
        tr(
            "this reads {address:#010x}, where {label} would be if the program were in EWRAM; "
            "but it runs from the cartridge, and nothing has copied it there",
            address=ctx.address,
            label=label,
        ),
        tr("it gets empty RAM, and not {label}, which is at {at:#010x}", label=label, at=in_rom),
        tr(
            "work addresses out from 0x08000000, as `ldr r0, ={label}` does; only a multiboot "
            "program starts at 0x02000000",
            label=label,
        ),
    )


def _not_copied(ctx: IncidentContext, section: Section) -> Finding:
    first_value = ctx.program.bytes_at(ctx.address - ctx.address % ctx.size, ctx.size)
    return ctx.finding(
        "error" if ctx.value else "warning",
        "data-not-copied",
        ctx.access_message(
            tr_later("this reads {address}, but nothing has copied {section} from the ROM to RAM"),
            tr_later(
                "{actor}, started here, reads {address}, "
                "but nothing has copied {section} from the ROM to RAM"
            ),
            address=ctx.named(ctx.address),
            section=section.name,
        ),
        tr(
            "it does not get {value}, which is still at {stored_at:#010x} in the cartridge",
            value=number(int.from_bytes(first_value, "little")),
            stored_at=section.load + ctx.address - section.address,
        ),
        how_to_copy(section.name),
    )
