"""The answers to "who last wrote this?", for a variable and for a pixel."""

from collections.abc import Iterator

from gbakit import hardware as hw
from gbakit.debug.debugger import Debugger, Watch
from gbakit.debug.prompt import views
from gbakit.debug.prompt.pixels import Display, Layer, Source
from gbakit.debug.prompt.places import Variable
from gbakit.debug.timeline import Timeline
from gbakit.debug.writes import Write, last_writes
from gbakit.errors import InputError
from gbakit.machine.state import POWER_ON
from gbakit.machine.video.backgrounds import page_at
from gbakit.machine.video.registers import FIRST_BITMAP_MODE, FORCED_BLANK, MODE

_BLENDING = Source("REG_BLDCNT", (hw.IO << 24) + hw.BLDCNT, 2)


def _never(gba: Timeline) -> str:
    first = gba.history.checkpoints[0]
    return "power-on" if first.clock == POWER_ON else f"frame {first.frame}, where history begins"


def _story(gba: Timeline, write: Write, size: int, is_signed: bool) -> Iterator[str]:
    is_whole = write.size == size
    old, new = (
        views.brief(gba.program, value, write.size, is_signed and is_whole, write.address)
        for value in (write.old, write.new)
    )
    part = (
        ""
        if is_whole
        else f" to its {'byte' if write.size == 1 else 'half'} at {write.address:#010x}"
    )
    yield f"  written in frame {write.frame}: {new}{part}, " + (
        "as it was already" if old == new else f"in place of {old}"
    )
    yield from views.writer(gba, write)


def change(gba: Timeline, write: Write, watch: Watch) -> str:
    """What a store did to a watched variable."""
    is_whole = write.size == watch.span[1]
    old, new = (
        views.brief(gba.program, value, write.size, watch.signed and is_whole, write.address)
        for value in (write.old, write.new)
    )
    return f"changes from {old} to {new}" + ("" if is_whole else f" at {write.address:#010x}")


def pixel_variable(gba: Timeline, x: int, y: int) -> Variable:
    """The bytes of a bitmap that hold a pixel."""
    gba.screen.pixel(x, y)  # which refuses one that is off the screen
    display = gba.read(hw.IO << 24, 2)
    if display & MODE < FIRST_BITMAP_MODE and not display & FORCED_BLANK:
        raise InputError(
            f"in a tiled mode no one place holds a pixel: `who pixel({x}, {y})` gives the "
            "addresses that you can watch"
        )
    size, width = {4: (1, hw.WIDTH), 5: (2, 160)}.get(display & MODE, (2, hw.WIDTH))
    address = (hw.VRAM << 24) + page_at(display) + size * (y * width + x)
    return Variable(f"pixel({x}, {y})", address, size, False)


def variable(debugger: Debugger, place: Variable) -> Iterator[str]:
    """The last store to a variable and, if that changed nothing, the last one that did."""
    gba, span = debugger.gba, (place.address, place.size)
    (write,) = last_writes(gba, [span], debugger.check)
    value = views.brief(gba.program, gba.read(*span), place.size, place.signed, place.address)
    yield f"{place.text}, at {place.address:#010x}, is {value}"
    if write is None:
        yield f"  Nothing has written it since {_never(gba)}."
        return
    yield from _story(gba, write, place.size, place.signed)
    if write.old == write.new:
        (change,) = last_writes(gba, [span], debugger.check, changes_only=True)
        if change:
            yield "The last write that changed it:"
            yield from _story(gba, change, place.size, place.signed)


def _drawn_at(gba: Timeline, y: int) -> int:
    """The last time that the beam drew a line."""
    first = hw.VBLANK_CYCLES + y * hw.LINE_CYCLES + hw.HDRAW_CYCLES - 1
    return gba.clock - (gba.clock - first) % hw.FRAME_CYCLES


def pixel(debugger: Debugger, x: int, y: int) -> Iterator[str]:
    """What gave a pixel its colour when the beam last passed it, and who wrote each part."""
    gba = debugger.gba
    gba.screen.pixel(x, y)  # which refuses one that is off the screen
    drawn_at, colour = _drawn_at(gba, y), None
    with gba.excursion():
        if drawn_at >= gba.history.start:
            gba.seek(drawn_at)
        layers, frame = Display(gba, y).layers(x), gba.frame
        if drawn_at >= gba.history.start:
            gba.seek(drawn_at + 1)
            colour = int(gba.machine.picture(unfinished=True)[y, x])
    sources = list(layers[0].sources)
    is_mixed = colour not in (None, layers[0].colour)
    sources += [_BLENDING] * is_mixed
    if colour is None:
        yield f"pixel({x}, {y}) has not been drawn yet; it would come from {layers[0].name}"
        yield from _sources(debugger, sources, gba.clock)
        return
    mixed = f", which has {layers[0].colour:#06x} there before blending" if is_mixed else ""
    yield f"pixel({x}, {y}) is {colour:#06x}, drawn in frame {frame} from {layers[0].name}{mixed}"
    yield from _sources(debugger, sources, drawn_at)
    yield from _covered(layers[1:-1])
    front = Display(gba, y).layers(x)[0]
    if layers[0].name == "the forced blank" and front.name != layers[0].name:
        yield f"Next time it will come from {front.name}"
        yield from _sources(debugger, list(front.sources), gba.clock)


def _sources(debugger: Debugger, sources: list[Source], clock: int) -> Iterator[str]:
    """Who had last written each source at a time, and who has changed it since."""
    gba, spans = debugger.gba, [source[1:] for source in sources]
    now = [gba.read(*span) for span in spans]
    with gba.excursion():
        gba.seek(clock)
        then, writes = [gba.read(*span) for span in spans], last_writes(gba, spans, debugger.check)
    changed = [span for span, a, b in zip(spans, now, then, strict=True) if a != b]
    later = dict(zip(changed, last_writes(gba, changed, debugger.check), strict=True))
    for source, value, write in zip(sources, then, writes, strict=True):
        yield f"{source.name}, at {source.address:#010x}, is {value:#0{2 + 2 * source.size}x}"
        if write is None:
            yield f"  Nothing had written it since {_never(gba)}."
        else:
            yield f"  written in frame {write.frame}"
            yield from views.writer(gba, write)
        if since := later.get(source[1:]):
            value = gba.read(*source[1:])
            yield f"  since the beam passed it has become {value:#0{2 + 2 * source.size}x}"
            yield from views.writer(gba, since)


def _covered(layers: list[Layer]) -> Iterator[str]:
    for layer in layers:
        parts = "; ".join(f"{source.name} ({source.address:#010x})" for source in layer.sources)
        yield f"Behind it is {layer.name}, {layer.colour:#06x}: {parts}"
