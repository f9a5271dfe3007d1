"""A playthrough without its hidden scenarios."""

from collections.abc import Collection
from dataclasses import dataclass, field

from gbakit.playthrough.lines import parse_line
from gbakit.playthrough.script import Directive


@dataclass
class _Block:
    lines: list[str] = field(default_factory=list)
    steps_done: set[str] = field(default_factory=set)


def without_scenarios(text: str, hidden: Collection[str]) -> str:
    """A valid script's text, less these scenarios and the steps that only they do.

    All lines of comment go too, since any may be about those.
    """
    block = heading = _Block()
    blocks: dict[tuple[str, str], _Block] = {}
    for line in map(str.rstrip, text.split("\n")):
        if line.lstrip()[:1] in ("", "#", "@"):
            continue
        match parse_line(line):
            case Directive("scenario" | "steps" as keyword, (name, *_)):
                block = blocks[keyword, name] = _Block()
            case Directive("do", (name,)):
                block.steps_done.add(name)
        block.lines.append(line)
    kept: list[_Block] = []
    done: set[str] = set()
    # Steps are defined before they are done, so one pass backwards finds all that are needed.
    for (kind, name), block in reversed(blocks.items()):
        if name not in hidden if kind == "scenario" else name in done:
            kept.append(block)
            done |= block.steps_done
    return "\n\n".join("\n".join(b.lines) for b in [heading, *kept[::-1]] if b.lines) + "\n"
