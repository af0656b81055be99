"""Why a term has no value. Type inference raises these as well as evaluation."""

from __future__ import annotations

from typing import Self


class NoValue(Exception):
    """A point gives no evidence."""

    def kept(self) -> Self:
        """Without the frames that it was raised through, which it would keep alive in a cycle."""
        self.__context__ = None
        return self.with_traceback(None)


class Unsettled(NoValue):
    """The value was not found, for the reason given; more precision will not help."""


class Unsupported(Unsettled):
    """No point will give a value, so sampling stops at once."""
