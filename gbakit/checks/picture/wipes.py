"""What seems never to have been written was written, and then cleared with all around it."""

from gbakit import hardware as hw
from gbakit.base.language import tr
from gbakit.checks.picture.authors import is_own
from gbakit.checks.picture.set_up import SetUp, Suspicion


def wiped(set_up: SetUp, address: int) -> Suspicion | None:
    """A fill that came just after a smaller write of the program's to this address."""
    write = set_up.provenance.last_write(address) if set_up.program.sources.files else None
    if write is None or write.writer.source:
        return None
    fill = write.writer
    for one in set_up.provenance.writers_over(address):
        is_smaller = 2 * (one.end - one.start) <= fill.end - fill.start
        is_recent = 0 < fill.first_cycle - one.first_cycle < 2 * hw.FRAME_CYCLES
        if is_smaller and is_recent and is_own(set_up.program, one):
            return Suspicion(
                "asset-overwritten",
                fill,
                tr(
                    "this fills the memory at {address:#010x}, which {line} has just written",
                    address=address,
                    line=set_up.line_of(one),
                ),
                tr("what was written is lost"),
                tr("clear first, and write afterwards"),
            )
    return None
