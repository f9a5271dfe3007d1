"""The words that can come next, in assembly and in a script."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gbakit import kit
from gbakit.base.language import tr
from gbakit.checks.finding_pages import pages
from gbakit.console.button_masks import BUTTONS
from gbakit.editor.lsp import script_text, word_help
from gbakit.editor.lsp.definitions import definitions_in, is_name
from gbakit.editor.lsp.project import Project, exported_names, is_script
from gbakit.playthrough.lines import scan_line
from gbakit.program.instructions import register_name
from gbakit.program.loading import SOURCE_SUFFIXES
from gbakit.program.values.names import BUILTINS
from gbakit.program.values.parsing import FUNCTIONS
from gbakit.source.headers import read_header
from gbakit.source.statements import read_statement
from gbakit.toolchain.advice import vocabulary

_MOST_COLUMNS = 1000
_SPELLINGS = {
    "SIZE": "byte half word",
    "SIGN": "signed unsigned",
    "AND": "and",
    "OR": "or",
    "_FRAMES": "frames",
}


class Candidate(NamedTuple):
    """`kind` is that of a `Definition`, or "keyword" or "file"."""

    text: str
    kind: str = "keyword"
    detail: str = ""


def candidates(
    project: Project, path: Path, line: int, column: int, built: Mapping[str, int]
) -> tuple[int, list[Candidate]]:
    """The column at which the word being typed starts, and what it may be."""
    file = project.file(path)
    before = file.lines[line - 1][: column - 1]
    if column > _MOST_COLUMNS:
        return column, []
    if before.count('"') % 2:
        lead = before.rpartition('"')[0]
        return len(lead) + 2, _unique(_quoted(project, path, lead.strip().lower()))
    is_allow = is_script(path) and before.lstrip().lower().startswith("allow ")
    lead = re.sub(r"[\w-]*$" if is_allow else r"[\w.$]*$", "", before)
    if is_script(path):
        is_comment = re.search("[#@]", re.sub('"[^"]*"', "", lead))
        found = () if is_comment else _in_script(project, path, lead, built)
    elif any(comment.column < column for comment in file.comments(line)[-1:]):
        found = ()
    else:
        found = _in_assembly(project, path, lead, built)
    return len(lead) + 1, _unique(found)


def _unique(found: Iterable[Candidate]) -> list[Candidate]:
    return list({one.text: one for one in [*found][::-1]}.values())[::-1]


def _quoted(project: Project, path: Path, keyword: str) -> Iterator[Candidate]:
    if keyword == "do":
        titles = script_text.titles(project.file(path), "steps")
        yield from (Candidate(title.text, "macro") for _, title in titles)
    elif keyword in (".include", "program"):
        for folder in (path.parent, kit.library())[: 1 if is_script(path) else 2]:
            with suppress(OSError):
                names = sorted({*os.listdir(folder)} - {path.name})
                wanted = (n for n in names if n.lower().endswith((*SOURCE_SUFFIXES, ".inc")))
                yield from (Candidate(name, "file") for name in wanted)


def _symbols(project: Project, path: Path, built: Mapping[str, int]) -> Iterator[Candidate]:
    for file in project.sources(path):
        for one in definitions_in(file):
            detail = one.statement.comment
            if one.kind == "constant":
                detail = " ".join([one.statement.arguments[-1].text, detail]).strip()
            elif one.kind in ("code", "macro") and not one.name.startswith(".L"):
                detail = " ".join(read_header(file, one.token.line).lines[:1]) or detail
            if file.path == path or not one.name.startswith(".L"):
                yield Candidate(one.name, one.kind, detail)
    for root in project.targets(path)[0].roots[1:]:
        yield from (Candidate(name, "code") for name in exported_names(project.unit(root)))
    yield from (Candidate(name, "data") for name in built if is_name(name) and name[0] not in "_.")


def _in_assembly(
    project: Project, path: Path, lead: str, built: Mapping[str, int]
) -> Iterator[Candidate]:
    word, symbols = read_statement(lead.rpartition(";")[2]).word, _symbols(project, path, built)
    if not word:
        yield from (Candidate(w, detail=tr(text)) for w, text in word_help.INSTRUCTIONS.items())
        yield from (Candidate(w, detail=word_help.for_directive(w)) for w in vocabulary.DIRECTIVES)
        yield from (Candidate(f"b{ending}") for ending in vocabulary.CONDITION.split("|"))
        yield from (one for one in symbols if one.kind == "macro")
    elif vocabulary.is_branch(word):
        yield from (one for one in symbols if one.kind == "code")
    else:
        if not lead.rstrip().endswith(("#", "=")) and not word.startswith("."):
            yield from (Candidate(register_name(number), "register") for number in range(16))
            yield from map(Candidate, vocabulary.SHIFTS)
        yield from (one for one in symbols if one.kind != "macro")


def _in_script(
    project: Project, path: Path, lead: str, built: Mapping[str, int]
) -> Iterator[Candidate]:
    for terminal in sorted(scan_line(lead).expected):
        if terminal == "BUTTON":
            yield from map(Candidate, BUTTONS)
        elif terminal == "FINDING":
            yield from (Candidate(page.name, detail=page.title) for page in pages().values())
        elif terminal == "NAME" and lead.strip().lower() == "call":
            yield from (one for one in _symbols(project, path, built) if one.kind == "code")
        elif terminal == "NAME":
            yield from (s for s in _symbols(project, path, built) if s.kind in ("data", "constant"))
            yield from map(Candidate, (*FUNCTIONS, *sorted(BUILTINS)))
        elif terminal in _SPELLINGS:
            yield from map(Candidate, _SPELLINGS[terminal].split())
        elif re.fullmatch("(_[A-Z]+)+", terminal):
            yield Candidate(terminal[1:].lower().replace("_", " "))
