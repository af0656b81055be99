"""Follows the editor's documents, has them checked one at a time, and shows the results."""

from __future__ import annotations

import asyncio
import gc
import logging
import os
import sys
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcContentModified
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from verify import __version__
from verify.core.claims import Settings
from verify.core.results import Problem, Result
from verify.documents.readers.formats import MARKDOWN, format_named
from verify.engine.limits import Abandoned
from verify.lsp import messages
from verify.lsp.actions import actions
from verify.lsp.checker import Checker
from verify.lsp.documents import OpenDocument
from verify.lsp.exchange import Analysis, Marker, Request
from verify.lsp.protocol import Protocol
from verify.lsp.snapshots import Buffer, NotebookSnapshot, Snapshot
from verify.project.cache import prune
from verify.project.config import Configs
from verify.project.files import Refusal
from verify.project.policy import Policy, Rules
from verify.report.events import Step

_NOTEBOOKS = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithCells([types.NotebookCellLanguage("markdown")], "jupyter-notebook")],
    save=True,
)
_WATCHED = "**/*.{toml,json,sty,cls,tex}"  # configuration, baselines and macros


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self, settings: Settings, config: str | None, suspects: bool, cache: bool) -> None:
        super().__init__("verify", __version__, notebook_document_sync=_NOTEBOOKS, protocol_cls=Protocol)
        self.settings, self.config, self.suspects, self.cache = settings, config, suspects, cache
        self.documents: dict[str, OpenDocument] = {}
        self.checker = Checker(settings.timeout)
        self.has_shut_down = False
        self._work: asyncio.Task[None] | None = None
        self._checking: asyncio.Task[None] | None = None

    def report_server_error(self, error: Exception, source: Any) -> None:
        """Into the log: a message that we could not read is nothing that the author can mend."""
        self.window_log_message(types.LogMessageParams(types.MessageType.Error, str(error)))

    def opened(self, uri: str, language: str | None) -> None:
        """`language` is None for a notebook that comes as cells."""
        path = to_fs_path(uri)
        snapshot = self._snapshot(uri)
        if path is None or language is None:
            form = MARKDOWN
            with suppress(ValueError):
                form = format_named(language or "notebook")
            self.documents[uri] = OpenDocument(path or uri, form.name, snapshot)
        else:
            self.documents[uri] = OpenDocument(path, None, snapshot)
        self._schedule()

    def changed(self, uri: str) -> None:
        if document := self.documents.get(uri):
            snapshot = self._snapshot(uri)
            self._clear(
                {each.uri for each in document.snapshot.buffers} - {each.uri for each in snapshot.buffers}
            )
            document.edit(snapshot)
            self._schedule()

    def saved(self, uri: str | None = None) -> None:
        """Any document may depend on a file that was written."""
        for each, document in self.documents.items():
            if each == uri:
                document.change = None
            document.is_checked.clear()
        self._schedule()

    def closed(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            self._clear({each.uri for each in document.snapshot.buffers})
            document.is_checked.set()
            self._schedule()

    def _snapshot(self, uri: str) -> Snapshot:
        notebook = self.workspace.get_notebook_document(notebook_uri=uri)
        if notebook is None:
            return Snapshot([self._buffer(uri)])
        cells = [cell.document for cell in notebook.cells if cell.kind == types.NotebookCellKind.Markup]
        return NotebookSnapshot(list(map(self._buffer, cells)))

    def _buffer(self, uri: str) -> Buffer:
        document = self.workspace.get_text_document(uri)
        return Buffer(uri, document.version, self.protocol.lines(document.source))

    def _schedule(self) -> None:
        """New input makes the check under way worthless, or at least less urgent."""
        if self._checking and not self._checking.cancelling():
            self._checking.cancel()
        if self._work is None or self._work.done():
            self._work = asyncio.ensure_future(self._check_all())

    async def _check_all(self) -> None:
        while waiting := [each for each in self.documents.values() if not each.is_checked.is_set()]:
            document = max(waiting, key=lambda each: each.touched)
            self._checking = checking = asyncio.ensure_future(self._check(document))
            await asyncio.wait([checking])
            if not checking.cancelled() and (error := checking.exception()):
                logging.error("%s could not be checked", document.path, exc_info=error)
                document.markers, document.events = (), []
                document.is_checked.set()

    async def _check(self, document: OpenDocument) -> None:
        try:
            # Read anew each time, which costs less than knowing when they change.
            configs = Configs(self.config)
            path = document.path if os.path.isabs(document.path) else "-"
            config, rules = configs.of(path), configs.rules(path)
            if path != "-" and config.skips(path):
                self._learn(document, Analysis(()))
            else:
                options = replace(config.options(self.settings), run=os.urandom(8))
                is_stored = self.cache and document.standalone_format is None
                document.request = request = Request(
                    document.path,
                    document.snapshot.text,
                    document.standalone_format,
                    options,
                    document.change,
                    is_stored,
                )
                for task in ("preview", "analyse") if document.is_edited else ("analyse",):
                    analysis = await self.checker.run(task, request)
                    if isinstance(analysis, Abandoned):
                        raise Refusal(str(analysis))
                    if analysis:
                        self._learn(document, analysis, rules)
                    document.is_edited = False
        except (Refusal, OSError) as error:
            cause = error.problem if isinstance(error, Refusal) and error.problem.path else error
            problem = Problem(document.path, 1, f"not checked: {cause}", fatal=True)
            self._learn(document, Analysis((Marker(problem, 0, 0, 0, 0),)))
        document.is_checked.set()

    def _learn(self, document: OpenDocument, analysis: Analysis, rules: Rules = ((), None)) -> None:
        document.learn(analysis)
        document.events = list(
            Policy("audit", lambda _: rules).weigh(marker.item for marker in document.markers)
        )
        self._publish(document)

    def _publish(self, document: OpenDocument) -> None:
        diagnostics: dict[str, list[types.Diagnostic]] = {each.uri: [] for each in document.snapshot.buffers}
        shown, any_held = [], False
        for marker, event in zip(document.markers, document.events, strict=True):
            level = messages.severity(event, self.suspects)
            if level is None or not diagnostics:
                continue
            if document.holds_back(marker):
                any_held = True
                continue
            buffer, span = document.snapshot.range(marker.start, marker.end)
            diagnostics[buffer.uri].append(messages.diagnostic(marker.item, level, span))
            shown.append(marker)
        document.shown = shown
        for buffer in document.snapshot.buffers:
            params = types.PublishDiagnosticsParams(buffer.uri, diagnostics[buffer.uri], buffer.version)
            self.text_document_publish_diagnostics(params)
        if any_held and document.wait:
            asyncio.get_running_loop().call_later(
                document.wait + 0.01, self._paused, document, document.snapshot
            )

    def _paused(self, document: OpenDocument, snapshot: Snapshot) -> None:
        if (
            document.snapshot is snapshot
            and document.is_checked.is_set()
            and document in self.documents.values()
        ):
            self._publish(document)

    def _clear(self, uris: set[str]) -> None:
        for uri in sorted(uris):
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def _checked(self, uri: str) -> OpenDocument | None:
        """The document that holds a buffer, once it is checked. The request's positions must still apply."""
        for document in self.documents.values():
            snapshot = document.snapshot
            if any(buffer.uri == uri for buffer in snapshot.buffers):
                while not document.is_checked.is_set() and document.snapshot is snapshot:
                    await document.is_checked.wait()
                if document.snapshot is not snapshot:
                    raise JsonRpcContentModified
                return document if len(document.events) == len(document.markers) else None
        return None

    async def hover(self, params: types.HoverParams) -> types.Hover | None:
        document = await self._checked(params.text_document.uri)
        if document is None:
            return None
        at = document.snapshot.offset(params.text_document.uri, params.position)
        around = [
            (marker, event)
            for marker, event in zip(document.markers, document.events, strict=True)
            if isinstance(event, Step) and marker.first <= at < marker.last
        ]
        if not around:
            return None
        # A side stands in two steps. It is the first that arrives at it.
        marker, step = min(around, key=lambda pair: (not pair[0].start <= at < pair[0].end, pair[0].first))
        kinds = get_capability(self.client_capabilities, "text_document.hover.content_format")
        contents = messages.hover(step.result, step.baselined, types.MarkupKind.Markdown in (kinds or ()))
        return types.Hover(contents, document.snapshot.range(marker.first, marker.last)[1])

    async def code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        document = await self._checked(params.text_document.uri)
        if document is None or document.request is None:
            return []
        snapshot, offered = document.snapshot, []
        start, end = (
            snapshot.offset(params.text_document.uri, at) for at in (params.range.start, params.range.end)
        )
        for marker, event in zip(document.markers, document.events, strict=True):
            result = marker.item
            if not isinstance(result, Result) or end < marker.first or marker.last < start:
                continue
            if (level := messages.severity(event, self.suspects)) or result.assumption:
                span = snapshot.range(marker.start, marker.end)[1]
                shown = [messages.diagnostic(result, level, span)] if level else None
                found = await asyncio.to_thread(list, actions(result, marker.start, document.request))
                for title, edits, is_preferred in found:
                    changes: dict[str, list[types.TextEdit]] = {}
                    for buffer, edit in map(snapshot.text_edit, edits):
                        changes.setdefault(buffer.uri, []).append(edit)
                    edit_all = types.WorkspaceEdit(changes)
                    kind = types.CodeActionKind.QuickFix
                    offered.append(types.CodeAction(title, kind, shown, is_preferred, edit=edit_all))
        return offered

    def configure(self, settings: Any) -> None:
        """From `initializationOptions` or the settings, with or without a section `verify`."""
        if isinstance(settings, dict) and isinstance(settings.get("verify"), dict):
            settings = settings["verify"]
        if isinstance(settings, dict) and isinstance(settings.get("suspects"), bool):
            self.suspects = settings["suspects"]
            self.saved()

    def watch_files(self) -> None:
        if get_capability(
            self.client_capabilities, "workspace.did_change_watched_files.dynamic_registration"
        ):
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
            watching = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.client_register_capability(types.RegistrationParams([watching]))


def serve(settings: Settings, config: str | None, suspects: bool, cache: bool) -> int:
    """Serve standard input and output. The exit status is 0 if the editor asked for a shutdown first."""
    server = Server(replace(settings, jobs=1), config, suspects, cache)
    on = server.feature

    async def hover(params: types.HoverParams) -> types.Hover | None:
        return await server.hover(params)

    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        return await server.code_actions(params)

    on(types.INITIALIZE)(lambda params: server.configure(params.initialization_options))
    on(types.INITIALIZED)(lambda _: server.watch_files())
    on(types.SHUTDOWN)(lambda _: setattr(server, "has_shut_down", True))
    on(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(lambda params: server.configure(params.settings))
    on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda _: server.saved())
    on(types.TEXT_DOCUMENT_DID_OPEN)(
        lambda p: server.opened(p.text_document.uri, p.text_document.language_id)
    )
    on(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: server.changed(params.text_document.uri))
    on(types.TEXT_DOCUMENT_DID_SAVE)(lambda params: server.saved(params.text_document.uri))
    on(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: server.closed(params.text_document.uri))
    on(types.NOTEBOOK_DOCUMENT_DID_OPEN)(lambda params: server.opened(params.notebook_document.uri, None))
    on(types.NOTEBOOK_DOCUMENT_DID_CHANGE)(lambda params: server.changed(params.notebook_document.uri))
    on(types.NOTEBOOK_DOCUMENT_DID_SAVE)(lambda params: server.saved(params.notebook_document.uri))
    on(types.NOTEBOOK_DOCUMENT_DID_CLOSE)(lambda params: server.closed(params.notebook_document.uri))
    on(types.TEXT_DOCUMENT_HOVER)(hover)
    on(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))(
        code_actions
    )
    # Unlike a command, a server lives long enough for garbage to pile up.
    gc.freeze()
    gc.set_threshold(1000)
    try:
        # pygls closes the stream that it writes to.
        server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    finally:
        server.checker.close()
    if cache:
        prune()
    return 0 if server.has_shut_down else 1
