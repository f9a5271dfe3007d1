"""What a search found, as a .play file that replays it from power-on."""

import os
import zlib
from collections.abc import Iterator
from pathlib import Path

from gbakit.base.language import tr
from gbakit.base.text import printable
from gbakit.explore.exploration import Discovery, Exploration
from gbakit.explore.responsiveness import EVERY_BUTTON
from gbakit.playthrough import script as s
from gbakit.playthrough.recorder import holding
from gbakit.playthrough.recording_file import quoted, relative_name

#: The first line of a script that a search wrote. It is followed by a checksum of the rest.
BANNER = "# gbakit explore"


def title(discovery: Discovery) -> str:
    """One line that says what was found."""
    if finding := discovery.finding:
        return f"{finding.name}, {finding.place}"
    if discovery.error:
        return str(discovery.error)
    if discovery.kind == "stuck":
        return tr("no button changes the screen any more")
    if discovery.kind == "rule":
        return tr("the rule {condition} breaks", condition=discovery.condition)
    return tr("a route to {condition}", condition=discovery.condition)


def script_text(result: Exploration, discoveries: list[Discovery], path: Path) -> str:
    """A script to be saved at `path`, with a scenario for each of the discoveries."""
    lines, names = [f"program {quoted(relative_name(result.program.path, path))}"], set()
    for number, discovery in enumerate(discoveries, 1):
        name = printable(title(discovery)).partition("\n")[0].translate(_PLAIN_NAME)
        name = f"{name} ({number})" if name in names else name
        names.add(name)
        heading = f"scenario {quoted(name)}"
        if result.start and result.start.save:
            heading += f" with save {quoted(relative_name(result.start.save, path))}"
        lines += ["", heading, *(f"    {line}" for line in _body(result.start, discovery, path))]
    body = "\n".join(lines) + "\n"
    return f"{_first_line(body)}\n{body}"


_PLAIN_NAME = str.maketrans('"\\\t', "'/ ")


def _first_line(body: str) -> str:
    return f"{BANNER} {zlib.crc32(body.encode()):08x}"


def is_ours(path: Path) -> bool:
    """Whether a search wrote this script, and nobody has changed it since."""
    if not os.path.isfile(path):
        return False
    first, _, body = path.read_text(encoding="utf-8", errors="replace").partition("\n")
    return first == _first_line(body)


def _body(start: s.Scenario | None, discovery: Discovery, path: Path) -> Iterator[str]:
    own = discovery.finding.name if discovery.finding else None
    errors = {each.name for each in discovery.passed if each.severity == "error"} - {own}
    if allowed := errors | (start.allowed if start else set()):
        yield f"allow {', '.join(sorted(allowed))}"
    for step in start.steps if start else ():
        if start and isinstance(step.action, s.ExpectScreen):
            picture = relative_name(s.beside(start.path, step.action.file), path)
            yield f"expect screen matches {quoted(picture)}"
        else:
            yield step.text.strip()
    if start:
        yield from ("", "release")
    yield from route_steps(discovery)


def route_steps(discovery: Discovery) -> Iterator[str]:
    """The presses, and the steps that show what they brought about."""
    yield from (holding(*press) for press in discovery.presses)
    if discovery.condition:
        yield f"expect {discovery.condition}"
    elif discovery.kind == "stuck":
        yield f"# {title(discovery)}"
        yield from (holding(keys, frames) for keys, frames in EVERY_BUTTON[20:40] if keys)
    elif not discovery.presses:
        yield holding(0, 1)
