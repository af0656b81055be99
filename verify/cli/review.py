"""`--fix --interactive`: asks about each repair, as `git add -p` does about each hunk."""

from __future__ import annotations

from collections.abc import Sequence

from verify.cli.console import Console
from verify.core.results import Result
from verify.project import fixes
from verify.report.events import Step, View
from verify.report.formats import text
from verify.report.wording import one_line, place

_ANSWERS = {
    "y": "apply this repair",
    "n": "leave it",
    "a": "apply this repair and the rest in this file",
    "d": "leave it and the rest in this file",
    "q": "leave it and all the rest; the repairs accepted so far are applied",
    "?": "print this help",
}


class Review:
    def __init__(self, console: Console, total: int) -> None:
        self._console, self._total = console, total
        self._number = 0
        self._has_quit = False

    def accepted(self, path: str, checked: str | None, results: Sequence[Result]) -> list[Result]:
        """The repairs of one file that the person accepts. `checked` is its fingerprint before the check."""
        chosen: list[Result] = []
        answer = ""
        for result in results:
            self._number += 1
            if self._has_quit or answer == "d":
                continue
            if len(fixes.compatible([*chosen, result])) == len(chosen):
                self._console.say(f"{place(result)}: left, as it overlaps a repair that you accepted")
                continue
            if answer != "a":
                answer = self._ask(result, fixes.preview(path, checked, result))
            if answer in ("y", "a"):
                chosen.append(result)
            self._has_quit = answer == "q"
        return chosen

    def _ask(self, result: Result, change: tuple[str, str]) -> str:
        view = View("audit", colour=self._console.colour and self._console.is_watched)
        finding = next(text.render([Step(result, fails=True)], view))
        shown = f"{finding}- {one_line(change[0])}\n+ {one_line(change[1])}\n"
        kind = "repair" if result.fixable else "uncertain repair"
        question = f"({self._number}/{self._total}) Apply this {kind} [{','.join(_ANSWERS)}]?"
        while (answer := self._console.ask(shown, question)) is not None:
            if (letter := answer[:1].lower()) in _ANSWERS and letter != "?":
                return letter
            shown = "".join(f"{key} - {meaning}\n" for key, meaning in _ANSWERS.items())
        return "q"
