"""No form overwrites a change that it hasn't seen: a read gives a revision, and the write is handed it back."""

from hashlib import sha256

from counterfoil.base.errors import Conflict


class ChangedMeanwhile(Conflict):
    def __init__(self) -> None:
        super().__init__("Somebody has changed this since you opened it. Load it again, and make your change anew.")

    def details(self) -> dict[str, object]:
        return {"changed_meanwhile": True}


def revision_of(*state: object) -> int:
    """For what keeps no count of its changes. It is short enough for a JavaScript number."""
    return int.from_bytes(sha256(repr(state).encode()).digest()[:6])


def require_unchanged(seen: int | None, now: int) -> None:
    """Call it inside the write, once it has its turn. A program that gives no revision means to overwrite."""
    if seen is not None and seen != now:
        raise ChangedMeanwhile
