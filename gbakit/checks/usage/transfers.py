"""Copies by DMA or the BIOS that go too far, and DMA channels that do not start."""

from gbakit import hardware as hw
from gbakit.base.findings import Finding
from gbakit.base.language import tr, tr_later
from gbakit.checks.future_stores import may_store
from gbakit.checks.incident_context import IncidentContext
from gbakit.checks.usage.blame import at_own_line, in_library
from gbakit.checks.usage.rule_book import MEMORIES
from gbakit.checks.usage.verdicts import dismiss
from gbakit.machine import incidents

_PADDING = 3  # bytes that rounding up to a word adds
_FAST_SET = 0x0C
_MOST_PARTS = 1024  # labels that are followed


def _most_units(channel: int) -> int:
    return 0x10000 if channel == 3 else 0x4000


def count_spills(ctx: IncidentContext) -> Finding:
    channel, count, most = ctx.address, ctx.value, _most_units(ctx.address)
    fix = tr("the count is in halfwords or words, not bytes; split a longer transfer")
    if count <= _most_units(3):
        fix = tr("use DMA 3, which takes 65,536; and count halfwords or words, not bytes")
    finding = ctx.warning(
        "dma-count",
        tr(
            "DMA {channel} takes a count of at most {most:,}, and this gives it {count:,}",
            channel=channel,
            most=most,
            count=count,
        ),
        tr("the higher bits are dropped, so it moves {moved:,} units", moved=count % most or most),
        fix,
    )
    return at_own_line(ctx, finding)


def to_one_place(ctx: IncidentContext) -> Finding:
    finding = ctx.warning(
        "dma-count",
        tr(
            "this has DMA store all {count:,} units at the same address, {address}",
            count=ctx.value,
            address=ctx.named(ctx.address),
        ),
        tr("each overwrites the one before, and the rest of the destination stays as it was"),
        tr("take out DMA_DEST_FIXED; a fill needs DMA_SOURCE_FIXED (bit 24)"),
    )
    return at_own_line(ctx, finding)


def _parts(ctx: IncidentContext, start: int, end: int) -> list[int]:
    """The sizes of the labelled stretches of data from one address, as far as reach another."""
    sizes: list[int] = []
    while start < end - _PADDING and len(sizes) < _MOST_PARTS:
        room = ctx.program.room_at(start)
        if not room:
            break
        sizes.append(room)
        start += room
    return sizes


def _overrun_label(ctx: IncidentContext, length: int) -> tuple[str, int] | None:
    """The label that a copy runs out of, and the bytes that it had; None if it is meant to.

    A copy of several labelled tables ends where one of them ends, or at least where they are alike.
    """
    program, start = ctx.program, ctx.address
    label, parts = program.label_at(start), _parts(ctx, start, start + length)
    if label is None or not parts or length <= parts[0] + _PADDING:
        return None
    if ctx.kind == incidents.WRITES_PAST and not start & 0xFFFFFF and length >= hw.IWRAM_SIZE // 2:
        return None  # start-up code clears a whole memory
    is_fast = ctx.instruction.bios_call == _FAST_SET and ctx.kind == incidents.WRITES_PAST
    asked = 4 * (ctx.registers[2] & 0x1FFFFF) if is_fast else length
    total = sum(parts)
    if program.kind_at(start) != "data" or (
        is_fast and total < asked + _PADDING and len(parts) > 1
    ):
        return None  # code is copied with its inner labels
    ends_on_label = abs(total - length) <= _PADDING or len(parts) == _MOST_PARTS
    is_bytes = asked // ctx.size == parts[0] and len(set(parts)) > 1
    if ends_on_label and not is_bytes:
        return None
    stays_in_data = total >= length and program.kind_at(start + length - 1) == "data"
    are_alike = len(parts) > 1 and len(set(parts)) == 1
    if stays_in_data and (label[1] or are_alike) and (start >> 24) >= hw.ROM:
        return None  # a window that moves over a table
    return label[0], parts[0]


def _overrun_memory(ctx: IncidentContext, length: int) -> tuple[str, int] | None:
    """The memory that a copy runs out of, and the bytes that it had."""
    area, start = ctx.address >> 24, ctx.address
    if area not in MEMORIES:
        return None  # past the ROM there is nothing, which has a finding of its own
    name, size = MEMORIES[area]
    if area == hw.VRAM and ctx.video_mode >= 3 and start < (hw.VRAM << 24) + hw.BITMAP_SPRITES:
        return None  # so has drawing off the screen
    room = (area << 24) + size - start
    if ctx.kind == incidents.READS_PAST and ctx.registers[hw.SP] <= start < hw.USER_STACK:
        name, room = "[sp]", hw.USER_STACK - start
    return (name, room) if 0 < room < length else None


def _how_to_count(ctx: IncidentContext, room: int, length: int) -> str:
    if in_library(ctx, ctx.place(ctx.pc)):
        return tr("check the address, and ask for at most {room:,} bytes", room=room)
    if ctx.instruction.bios_call == _FAST_SET and length - room < 32:
        return tr("CpuFastSet rounds up to 8 words: use CpuSet, or leave room for that")
    if ctx.size == 4:
        return tr(
            "the count is in words, not bytes: {room:,} bytes are {units:,}",
            room=room,
            units=room // 4,
        )
    return tr(
        "the count is in halfwords, not bytes: {room:,} bytes are {units:,}",
        room=room,
        units=room // 2,
    )


def past_the_end(ctx: IncidentContext) -> Finding | None:
    length, reads = ctx.size * ctx.value, ctx.kind == incidents.READS_PAST
    overrun = _overrun_label(ctx, length) or _overrun_memory(ctx, length)
    if overrun is None:
        in_work_ram = (ctx.address >> 24) in (hw.EWRAM, hw.IWRAM)
        if (ctx.address >> 24) >= hw.ROM if reads else in_work_ram and ctx.instruction.is_store:
            dismiss(ctx)  # for any other, sp, r2 or the mode counts too
        return None
    name, room = overrun
    fix = _how_to_count(ctx, room, length)
    is_dma = ctx.instruction.bios_call is None
    is_stack = ctx.registers[hw.SP] <= ctx.address < hw.USER_STACK
    if reads and (room <= 4 or is_stack):
        fix = tr("to fill with one value, set bit 24: DMA_SOURCE_FIXED, or CPU_SET_FILL")
        if in_library(ctx, ctx.place(ctx.pc)):
            fix = tr("check the address; to fill with one value, call dma_fill")
    elif is_dma and ctx.value in (_most_units(0), _most_units(3)) and ctx.value != room:
        fix = tr("give a count: to DMA, 0 means {most:,}", most=ctx.value)
    template = (
        tr_later("this copies {length:,} bytes from {address}, where {name} has only {room:,}")
        if reads
        else tr_later("this stores {length:,} bytes at {address}, where {name} has only {room:,}")
    )
    message = tr(template, length=length, address=f"{ctx.address:#010x}", name=name, room=room)
    if reads:
        effect = tr("whatever follows it is copied too, over what follows the destination")
    elif (ctx.address >> 24) in (hw.PALETTE, hw.OAM):
        effect = tr("the rest wraps round, and overwrites the start")
    else:
        effect = tr("the rest overwrites whatever follows it")
    return at_own_line(ctx, ctx.warning("copy-past-end", message, effect, fix))


def not_started(ctx: IncidentContext) -> Finding | None:
    channel, has_read_keys = ctx.size, ctx.value & 2
    dma, control = ctx.dma(channel), (hw.IO << 24) + hw.DMA0SAD + 12 * channel + 10
    is_for_sound = (dma.destination & ~7) == (hw.IO << 24) + hw.FIFO_A
    may_wait = is_for_sound if dma.starts_at_once else has_read_keys
    if may_wait and may_store(ctx, control):
        return None  # set up now, to be started later
    if not ctx.program.sources.files:
        return None  # finished games do this for transfers that they then decide against
    ctx.forget_calls()
    return ctx.warning(
        "dma-not-started",
        tr("DMA {channel} is given its addresses, but not DMA_ON", channel=channel),
        tr("nothing is transferred"),
        tr("add DMA_ON (bit 31) and store the whole word to REG_DMA{channel}CNT", channel=channel),
    )
