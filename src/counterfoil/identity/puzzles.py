"""Work in place of a refusal. Whatever allowance strangers share with a customer, they can use up."""

from dataclasses import asdict, dataclass
from hashlib import pbkdf2_hmac

from counterfoil.base.errors import RateLimited

ROUNDS = 2000
"""Of PBKDF2, which a browser has built in, so that it is as quick at a try as a guesser's program."""


@dataclass(frozen=True, slots=True)
class Puzzle:
    header: str
    """Where the answer is sent."""
    seed: str
    tries: int
    """How many it takes on average."""

    def mark_of(self, answer: str) -> int | None:
        """A number that tells one right answer from another, or None for a wrong one."""
        if not answer:
            return None
        digest = pbkdf2_hmac("sha256", answer.encode(errors="replace"), self.seed.encode(), ROUNDS)
        # The tries may rise while somebody works, and most answers then still hold.
        is_right = int.from_bytes(digest[:4], "big") * self.tries < 2**32
        return int.from_bytes(digest[4:8], "big", signed=True) if is_right else None


class PuzzleDue(RateLimited):
    def __init__(self, refusal: RateLimited, puzzle: Puzzle) -> None:
        super().__init__(str(refusal), refusal.retry_after)
        self.puzzle = puzzle

    def details(self) -> dict[str, object]:
        return {"puzzle": asdict(self.puzzle)}
