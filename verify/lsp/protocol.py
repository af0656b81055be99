"""Where pygls's handling of messages is not enough for us."""

from __future__ import annotations

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol, lsp_method

from verify.lsp.text import Lines


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """A malformed request is answered, or its sender would wait for ever."""
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "method" in data and isinstance(data.get("id"), int | str):
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        """pygls 3.0 keeps a finished future for each notification, and so for each keystroke."""
        super().handle_message(message)
        for name in [name for name, future in self._request_futures.items() if future.done()]:
            del self._request_futures[name]

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> Any:
        params.content_changes = self._as_whole(params.text_document.uri, params.content_changes)
        yield from super().lsp_text_document__did_change(params)

    @lsp_method(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
    def lsp_notebook_document__did_change(self, params: types.DidChangeNotebookDocumentParams) -> Any:
        for cell in (params.change.cells and params.change.cells.text_content) or ():
            cell.changes = self._as_whole(cell.document.uri, cell.changes)
        yield from super().lsp_notebook_document__did_change(params)

    def lines(self, text: str) -> Lines:
        return Lines(text, types.PositionEncodingKind(self.workspace.position_encoding).value)

    def _as_whole(self, uri: str, changes: Any) -> list[types.TextDocumentContentChangeEvent]:
        """Apply the changes ourselves: pygls ends a line at a form feed or U+2028, and editors do not."""
        text = None
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangeWholeDocument):
                text = change.text
                continue
            lines = self.lines(self.workspace.get_text_document(uri).source if text is None else text)
            start, end = (
                lines.offset(at.line, at.character) for at in (change.range.start, change.range.end)
            )
            text = lines.text[:start] + change.text + lines.text[end:]
        return [] if text is None else [types.TextDocumentContentChangeWholeDocument(text)]
