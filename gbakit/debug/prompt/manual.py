"""The debugger's commands: their names, and what `help` says of them."""

from collections.abc import Iterator
from difflib import get_close_matches
from textwrap import wrap
from typing import NamedTuple

from gbakit.errors import InputError


class Command(NamedTuple):
    """`usage` starts with the name. Enter on its own does a command again if it `repeats`."""

    usage: str
    others: str
    summary: str
    more: str = ""
    repeats: bool = False

    @property
    def name(self) -> str:
        return self.usage.split()[0]


GROUPS = {
    "Stopping": (
        Command(
            "break PLACE [if TEST]", "b breakpoints", "stop at a label, a line or an address",
            "`break paint`, `break 40`, `break keys.s:12`, `break paint if r4 == RED`. A bare "
            "number is a line of the main file. On its own it lists the breakpoints and watches.",
        ),
        Command(
            "watch VARIABLE", "w", "stop when a variable changes",
            "`watch score`, `watch word[hero + Y]`, `watch byte lives`, `watch REG_DISPCNT`, "
            "`watch pixel(8, 16)`.",
        ),
        Command("delete [NUMBER]", "d clear", "remove a breakpoint or a watch, or all of them"),
    ),
    "Going forwards": (
        Command(
            "step [N]", "s si stepi", "run one instruction",
            "It follows a `bl` into its routine. A BIOS call or an interrupt runs whole, unless "
            "it meets a breakpoint.", True,
        ),
        Command("next [N]", "n ni over", "the same, but a whole call is one step", "", True),
        Command("out", "o finish", "run until this routine returns", "", True),
        Command("frame [N]", "f wait", "run to the end of the frame", "", True),
        Command(
            "continue [FRAMES]", "c run", "run to a breakpoint, a watch or a finding",
            "It gives up after 600 frames, or as many as you say. Ctrl-C stops it too.", True,
        ),
        Command(
            "until TEST", "u", "run until a frame ends with the test true",
            "`until score == 1`, `until lives == 0 within 5000 frames`.",
        ),
    ),
    "Going back": (
        Command("back [N]", "reverse", "undo one step", "", True),
        Command("previous [N]", "prev", "the same, but a whole call is one step", "", True),
        Command(
            "rewind", "rc", "go back to the last breakpoint or watched change",
            "At a watch, it stands before the store.", True,
        ),
        Command(
            "goto FRAME", "g", "go to the start of a frame; 0 is power-on",
            "Going forwards again repeats what happened, buttons included, until you change "
            "something. `goto` passes breakpoints by.",
        ),
    ),
    "Looking": (
        Command(
            "who VARIABLE", "", "who last wrote a variable or a pixel",
            "`who score`, `who word[hero + Y]`, `who pixel(120, 80)`.",
        ),
        Command("registers", "r regs flags info", "the registers and flags, and what changed"),
        Command(
            "print VALUE", "p", "work out a value",
            "Values are those of .play files: `print score`, `print r0 + 1`, `print &hero`, "
            "`print half[sp + 2]`, `print bugs[3]`, `print pixel(8, 16) == RED`.",
        ),
        Command(
            "memory ADDRESS [N] [UNIT]", "m x", "N words, halves or bytes of memory",
            "`memory hero`, `memory sp 4`, `memory r0 32 bytes`.",
        ),
        Command("list [PLACE [N]]", "l", "the source around a place"),
        Command("disassemble [PLACE [N]]", "dis disas", "the instructions that are in memory"),
        Command("backtrace", "bt where stack", "which calls led here"),
        Command(
            "screenshot [FILE] [partial|memory]", "", "save the picture as a PNG",
            "It saves the last whole frame. With `partial`, it saves the lines that the beam has "
            "drawn so far, above the last frame dimmed. With `memory`, it saves what video memory "
            "holds now, which shows how far the program has got with its drawing.",
        ),
    ),
    "Changing": (
        Command(
            "hold BUTTONS [for N frames]", "press", "press buttons and keep them down",
            "`hold right + a`, `hold down for 10 frames`.",
        ),
        Command("release [BUTTONS]", "", "let go of buttons, or of all"),
        Command("tap BUTTONS", "", "press buttons for a frame, then let go for a frame", "", True),
        Command("set PLACE = VALUE", "", "change a variable or a register"),
    ),
    "Other": (
        Command("help [COMMAND]", "h ?", "say more about a command"),
        Command("quit", "q exit", "leave"),
    ),
}  # fmt: skip
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}


def find(word: str) -> Command:
    """The command that has this name, or the only one whose name starts so."""
    word = word.lower()
    exact = [c for name, c in COMMANDS.items() if word in (name, *c.others.split())]
    found = exact or [c for name, c in COMMANDS.items() if name.startswith(word)]
    if len(found) == 1:
        return found[0]
    close = [command.name for command in found] or get_close_matches(word[:40], COMMANDS, 1)
    hint = f"did you mean {' or '.join(close)}?" if close else "`help` lists them"
    raise InputError(f"there is no command '{word[:40]}'; {hint}")


def summary() -> Iterator[str]:
    for title, group in GROUPS.items():
        yield title
        yield from (f"  {command.usage:<35}{command.summary}" for command in group)
    yield "Enter repeats a move. `help break` says more about `break`."


def page(word: str) -> Iterator[str]:
    command = find(word)
    yield f"{command.usage}: {command.summary}"
    yield from wrap(command.more, 78)
    if command.others:
        yield f"Other names: {', '.join(command.others.split())}"
