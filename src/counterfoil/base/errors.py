"""The kinds of failure that a user can cause or cure. Each message names the cause and the cure."""

import inspect


class CounterfoilError(Exception):
    """Shown to the user as it is, never as a traceback."""

    def details(self) -> dict[str, object]:
        """Extra members for the problem-details answer."""
        return {}


class Invalid(CounterfoilError):
    """The input is wrong."""


class TooLarge(CounterfoilError):
    """The input is past a stated limit."""


class NotSignedIn(CounterfoilError):
    """The credentials are missing, wrong or no longer good."""


class Forbidden(CounterfoilError):
    """The caller lacks a permission."""


class NotFound(CounterfoilError):
    """It does not exist, or it is somebody else's."""


class Conflict(CounterfoilError):
    """The present state rules it out."""


class Unavailable(CounterfoilError):
    """Something that the work depends on can't be reached."""


class TryLater(CounterfoilError):
    def __init__(self, message: str, retry_after: int = 1) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimited(TryLater):
    """The caller has asked too often."""


class Overloaded(TryLater):
    """A bounded queue is full."""


def without_text(error: Exception) -> str:
    """An unforeseen error's message may quote a customer's text, so only its type and place are kept."""
    if isinstance(error, CounterfoilError) and str(error):
        return str(error)
    frame = inspect.getinnerframes(error.__traceback__, context=0)[-1] if error.__traceback__ else None
    return type(error).__name__ + (f" at {frame.filename}:{frame.lineno}" if frame else "")
