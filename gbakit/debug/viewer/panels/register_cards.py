"""Display and sound registers in words: those not as at power-on, or that a layer uses."""

from collections.abc import Iterator
from dataclasses import replace

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.picture.scene import IO, Scene
from gbakit.debug.named_variable import NamedVariable
from gbakit.debug.viewer import subjects
from gbakit.debug.viewer.blocks import CARD_WIDTH, INK, Block, beside, blank, stack, text, titled
from gbakit.debug.viewer.moment import Moment
from gbakit.debug.viewer.panels import Cards
from gbakit.machine.chips.apu import DEFAULT_BIAS
from gbakit.machine.video.backgrounds import ONE
from gbakit.program.registers import Layout, layout_of

_AT_POWER_ON = {"BG2PA": ONE, "BG2PD": ONE, "BG3PA": ONE, "BG3PD": ONE}
_AT_POWER_ON["SOUNDBIAS"] = DEFAULT_BIAS
_FEEDERS = (1, 2)  # the DMA channels that a FIFO can pace
_STATUS_BITS = 7  # of DISPSTAT, which only say where the beam is


def cards(moment: Moment, width: int) -> Cards:
    provenance = moment.provenance()
    found = [
        (subjects.authorship(moment.program, provenance, part), layout, value)
        for part, layout, value in _registers(moment.scene)
    ]
    for author, layout, value in found:
        yield author.part.name.removeprefix("REG_"), _card(author, layout, value)


def _registers(scene: Scene) -> Iterator[tuple[NamedVariable, Layout, int]]:
    needed = {"DISPCNT", *(f"BG{layer.number}CNT" for layer in scene.layers if layer.is_drawn)}
    offsets: dict[str, int] = {}
    for_samples = _for_samples(scene)
    for offset, register in sorted(hw.io_registers().items()):
        if register.writable and (offset <= hw.SOUNDBIAS or offset in for_samples):
            offsets.setdefault(register.name, offset)
    for name, offset in offsets.items():
        if layout := layout_of(name):
            value = scene.register(offset) & ~(_STATUS_BITS * (offset == hw.DISPSTAT))
            value |= scene.register(offset + 2) << 16 if layout.size == 4 else 0
            if offset == hw.SOUNDCNT_X:  # its other bits are only read, and are not kept here
                layout = replace(layout, fields=[one for one in layout.fields if one.low])
            if name in needed or value != _AT_POWER_ON.get(name, 0):
                yield NamedVariable(f"REG_{name}", IO + offset, layout.size), layout, value


def _for_samples(scene: Scene) -> set[int]:
    """The offsets of the DMA channels that are aimed at a FIFO, and of the timers that pace it."""
    offsets: set[int] = set()
    for start in (hw.DMA0SAD + 12 * channel for channel in _FEEDERS):
        destination = scene.register(start + 4) | (scene.register(start + 6) << 16)
        if destination - IO in (hw.FIFO_A, hw.FIFO_B):
            timer = (scene.register(hw.SOUNDCNT_H) >> (10 + destination - IO - hw.FIFO_A)) & 1
            reload = hw.TM0CNT_L + 4 * timer
            offsets |= {*range(start, start + 12, 2), reload, reload + 2}
    return offsets


def _card(author: subjects.Authorship, layout: Layout, value: int) -> Block:
    part, words = author.part, layout.in_words(value)
    detail = format(value, f"#0{2 + 2 * part.size}x")
    if author.places:
        detail = tr("{value}, by {place}", value=detail, place=author.places[0])
    if not part.name.startswith(("REG_DISP", "REG_BG")):  # whose fields speak for themselves
        words.insert(0, tr(layout.purpose))
    lines = [beside([blank(8, 1), text(line, width=CARD_WIDTH - 8)]) for line in words]
    card = stack([titled(part.name, INK, detail), *lines], 0, CARD_WIDTH)
    return card.showing(lambda *_: subjects.Subject(part.name, [part]))
