"""Views of results. A format is a module with `render(events, view) -> Iterator[str]`, named here."""

# Each format, and the ending of a file name that implies it.
FORMATS = {
    "text": ".txt",
    "json": ".json",
    "markdown": ".md",
    "html": ".html",
    "sarif": ".sarif",
    "junit": ".xml",
    "github": None,
}

# Opens a Markdown report, so that an audit of its folder passes over the wrong formulas that it quotes.
IGNORE_FILE = "<!-- verify: ignore-file -->"
