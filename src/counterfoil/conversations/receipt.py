"""The counterfoil: what a reply came from. It holds masked text only."""

from datetime import date
from decimal import Decimal

from pydantic import JsonValue

from counterfoil.conversations.reply import Citation, Read, Shape

VERIFIER_STOPPED = "verifier_stopped"
PARTLY_ANSWERED = "partly_answered"


class Fact(Shape):
    """A value that the reply states, and where it came from."""

    name: str
    value: str
    source: str


class Step(Shape):
    name: str
    milliseconds: float


class Event(Shape):
    """Something that happened on the way, such as a stale account or a draft that the verifier stopped."""

    kind: str
    details: dict[str, JsonValue] = {}


class ModelUse(Shape):
    purpose: str
    model: str
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Decimal = Decimal(0)
    first_word_milliseconds: float | None = None
    """Only on the receipts of 0.1.0, whose models wrote prose."""


class Receipt(Shape):
    release: str
    day: date
    bank_revision: int
    skills: list[str] = []
    confidence: float | None = None
    engine: str = "embedded"
    tier: str = "none"
    tools: list[str] = []
    clauses: list[Citation] = []
    reads: list[Read] = []
    sums: list[str] = []
    facts: list[Fact] = []
    working: list[list[str]] = []
    """For each of the reply's blocks, the sources of its figures and dates."""
    verdict: str | None = None
    events: list[Event] = []
    model_use: list[ModelUse] = []
    steps: list[Step] = []
