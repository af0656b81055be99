"""The language server: `verify audit` on the text in an editor, as it is typed."""
