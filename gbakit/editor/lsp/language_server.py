"""The requests of the Language Server Protocol, each handed to the module that answers it."""

import asyncio
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from gbakit.base.files import read_text
from gbakit.base.language import tr
from gbakit.base.standard_input import take_standard_input
from gbakit.editor.client_language import follow_client_language
from gbakit.editor.lsp import completion, hover, jobs, navigation
from gbakit.editor.lsp.open_files import OpenFiles, path_of
from gbakit.editor.lsp.project import is_script
from gbakit.editor.lsp.protocol_types import RUN_SCENARIO, page_of
from gbakit.errors import InputError

_COST_SECONDS = 1.0  # that a hover waits for the worker
_NOWHERE = Path("untitled.s")


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("gbakit", version("gbakit"), lsp.TextDocumentSyncKind.Full)
        self.files = OpenFiles(self)

    def cursor(self, params: Any) -> tuple[Path, int, int]:
        """The file, line and column of a request."""
        path = _path(params)
        return path, *self.files.convert.line_and_column(path, params.position)


def serve() -> None:
    """Serve one editor on standard input and output, until it leaves."""
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_no_refusal)
    server = Server()
    for method, (handler, options) in _FEATURES.items():
        server.feature(method, options)(handler)
    server.command(RUN_SCENARIO)(_run_scenario)
    try:
        server.start_io(os.fdopen(take_standard_input(), "rb"))
    finally:
        server.files.worker.close()


def _is_no_refusal(record: logging.LogRecord) -> bool:
    """pygls would log a traceback for each request that is refused."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))


def _path(params: Any) -> Path:
    return path_of(params.text_document.uri) or _NOWHERE


@contextmanager
def _refusing() -> Iterator[None]:
    """Makes an InputError the request's answer."""
    try:
        yield
    except InputError as error:
        raise JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed.value) from None


# pygls hands the server to a function whose first parameter is called `ls`.


def _initialize(ls: Server, params: lsp.InitializeParams) -> None:
    follow_client_language(params.locale)
    ls.files.worker.start()


def _changed(ls: Server, params: Any) -> None:
    ls.files.changed(params.text_document.uri)


def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.files.closed(params.text_document.uri)


def _changed_on_disk(ls: Server, params: lsp.DidChangeWatchedFilesParams) -> None:
    ls.files.changed_on_disk(change.uri for change in params.changes)


async def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    (path, line, column), files = ls.cursor(params), ls.files
    project, problems = files.project, files.problems.get(path, ())
    parts = [*hover.paragraphs(project, path, line, column, files.results(path).symbols)]
    statement = hover.instruction_at(project, path, line, column)
    if statement and statement.is_instruction:
        key, text = project.targets(path)[0].key, project.file(path).lines[line - 1]
        cost = await files.ask(lambda n: jobs.AskCost(n, key, path, line, text), _COST_SECONDS)
        parts.append(str(cost or ""))
    pages = (page_of(p.name, is_script(path)) for p in problems if p.place.line == line)
    parts += (f"---\n\n{_page_text(page)}" for page in dict.fromkeys(pages) if page)
    text = "\n\n".join(filter(None, parts))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text)) if text else None


def _page_text(page: Path) -> str:
    """With a small title, and without its stamp and its kind."""
    title, _, text = read_text(page).partition("# ")[2].partition("\n")
    paragraphs = text.strip().split("\n\n")
    return "\n\n".join([f"**{title}**", *paragraphs[paragraphs[0].startswith("Kind:") :]])


def _definition(ls: Server, params: lsp.DefinitionParams) -> list[lsp.Location]:
    found = navigation.definitions_at(ls.files.project, *ls.cursor(params))
    return [*map(ls.files.convert.location, found)]


def _references(ls: Server, params: lsp.ReferenceParams) -> list[lsp.Location]:
    project, with_definitions = ls.files.project, params.context.include_declaration
    symbol = navigation.symbol_at(project, *ls.cursor(params))
    found = navigation.references(project, symbol, with_definitions) if symbol else []
    return [*map(ls.files.convert.location, found)]


def _renamable(ls: Server, params: Any) -> navigation.Symbol:
    with _refusing():
        project = ls.files.project
        return navigation.require_renamable(
            project, navigation.symbol_at(project, *ls.cursor(params))
        )


def _prepare_rename(ls: Server, params: lsp.PrepareRenameParams) -> lsp.Range:
    return ls.files.convert.token(*_renamable(ls, params).mention)


async def _rename(ls: Server, params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    symbol, convert, name = _renamable(ls, params), ls.files.convert, params.new_name.strip()
    with _refusing():
        mentions = await asyncio.to_thread(navigation.rename, ls.files.project, symbol, name)
    changes: dict[str, list[lsp.TextEdit]] = {}
    for location in map(convert.location, mentions):
        changes.setdefault(location.uri, []).append(lsp.TextEdit(location.range, name))
    return lsp.WorkspaceEdit(changes)


def _completion(ls: Server, params: lsp.CompletionParams) -> lsp.CompletionList:
    (path, line, column), files, convert = ls.cursor(params), ls.files, ls.files.convert
    built = files.results(path).symbols
    start, found = completion.candidates(files.project, path, line, column, built)
    span = convert.span(path, line, start, column)
    return lsp.CompletionList(False, [convert.completion(one, span) for one in found])


def _outline(ls: Server, params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    return ls.files.convert.outline(_path(params))


def _code_actions(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    lines = range(params.range.start.line + 1, params.range.end.line + 2)
    near = (p for p in ls.files.problems.get(_path(params), ()) if p.place.line in lines)
    return [*filter(None, map(ls.files.convert.quick_fix, near))]


def _lenses(ls: Server, params: lsp.CodeLensParams) -> list[lsp.CodeLens]:
    return [*ls.files.convert.lenses(_path(params), ls.files.results(_path(params)))]


async def _run_scenario(ls: Server, launch: Any) -> str:
    project, script, name = ls.files.project, Path(launch["program"]), launch["scenario"]
    target, unsaved = project.targets(script)[0], project.unsaved()
    answer: Any = await ls.files.ask(lambda n: jobs.AskPlay(n, target, unsaved, script, name), None)
    is_ok, text = answer or (False, tr("The scenario was not played to its end: the text changed."))
    kind = lsp.MessageType.Info if is_ok else lsp.MessageType.Error
    ls.window_show_message(lsp.ShowMessageParams(kind, str(text)))
    return str(text)


_FEATURES: dict[str, tuple[Any, object]] = {
    lsp.INITIALIZE: (_initialize, None),
    lsp.TEXT_DOCUMENT_DID_OPEN: (_changed, None),
    lsp.TEXT_DOCUMENT_DID_CHANGE: (_changed, None),
    lsp.TEXT_DOCUMENT_DID_SAVE: (_changed, None),
    lsp.TEXT_DOCUMENT_DID_CLOSE: (_closed, None),
    lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: (_changed_on_disk, None),
    lsp.TEXT_DOCUMENT_HOVER: (_hover, None),
    lsp.TEXT_DOCUMENT_DEFINITION: (_definition, None),
    lsp.TEXT_DOCUMENT_REFERENCES: (_references, None),
    lsp.TEXT_DOCUMENT_PREPARE_RENAME: (_prepare_rename, None),
    lsp.TEXT_DOCUMENT_RENAME: (_rename, None),
    lsp.TEXT_DOCUMENT_COMPLETION: (_completion, lsp.CompletionOptions([".", '"', "=", "#"])),
    lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: (_outline, None),
    lsp.TEXT_DOCUMENT_CODE_ACTION: (_code_actions, None),
    lsp.TEXT_DOCUMENT_CODE_LENS: (_lenses, lsp.CodeLensOptions()),
}
