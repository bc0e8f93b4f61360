"""What a skill returns: messages whose arguments are evidence, not yet in any language."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from pydantic import BaseModel, JsonValue

from counterfoil.approvals.approval import Approval
from counterfoil.assistant.dialogue import Task
from counterfoil.base.money import Money
from counterfoil.conversations.reply import Disposition, Form, OpenedCase, Route
from counterfoil.knowledge.clauses import Passage
from counterfoil.language.messages import Argument, Message


@dataclass(frozen=True, slots=True)
class Quote:
    """A clause's own words, and where they stand. Quotes in a row from one section share a source line."""

    passage: Passage
    is_cited: bool = True
    """False for a suggestion, which is shown but on which the reply does not rest."""


@dataclass(frozen=True, slots=True)
class Source:
    """Cites a clause without quoting it."""

    passage: Passage


@dataclass(frozen=True, slots=True)
class Table:
    columns: Sequence[Argument]
    rows: Sequence[Sequence[Argument]]
    in_text: bool = True
    """Whether the reply's plain text lists the rows too. It must, unless its sentences hold the facts."""
    at_once: int | None = None
    """How many rows the chat shows before it waits for "more"."""


@dataclass(frozen=True, slots=True)
class Chart:
    """Drawn on top of a table or sentences that hold the same facts."""

    title: Message
    labels: Sequence[Argument]
    series: Sequence[tuple[Argument, Sequence[Money | int]]]
    style: Literal["bar", "line"] = "bar"


@dataclass(frozen=True, slots=True)
class Link:
    text: Argument
    url: str


@dataclass(frozen=True, slots=True)
class Aside:
    """Left out for someone who prefers shorter answers."""

    part: "Part"


Part: TypeAlias = Message | Quote | Source | Table | Chart | Link | Aside


@dataclass(frozen=True, slots=True)
class Choice:
    label: Argument
    value: JsonValue


@dataclass(frozen=True, slots=True)
class Asking:
    """The task waits for this slot."""

    slot: str
    question: Message
    choices: Sequence[Choice] = ()


@dataclass
class Answer:
    parts: list[Part]
    disposition: Disposition = Disposition.ANSWERED
    route: Route | None = None
    """Where it is not the skill's usual one."""
    suggestions: Sequence[Passage] = ()
    verdict: str | None = None
    service: str | None = None
    form: Form | None = None
    approval: Approval | None = None
    case: OpenedCase | None = None
    asking: Asking | None = None
    offer: Task | None = None
    """What a yes in the very next message starts."""
    prompts: list[Message] = field(default_factory=list)
    """Things that the person might say next, shown as buttons."""
    result: BaseModel | None = None
    """The same facts as data, for a program."""


def passages_in(parts: Iterable[Part]) -> Iterator[Passage]:
    for part in parts:
        if isinstance(part, Aside):
            yield from passages_in([part.part])
        elif isinstance(part, Source) or (isinstance(part, Quote) and part.is_cited):
            yield part.passage


def asking_back(*parts: Part, route: Route = Route.NONE) -> Answer:
    """An open question, which no task waits on."""
    return Answer(list(parts), Disposition.CLARIFY, route)


def yes_or_no(
    parts: Sequence[Part], offer: Task, route: Route | None = None, disposition: Disposition = Disposition.CLARIFY
) -> Answer:
    """The last of `parts` is a question, to which a yes starts `offer`."""
    return Answer(list(parts), disposition, route, offer=offer, prompts=[Message("Yes"), Message("No")])


class Interruption(Exception):
    """Ends a skill early with this answer, so that a skill reads as the case in which all is known."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


def not_found(*parts: Part) -> Interruption:
    return Interruption(Answer(list(parts), Disposition.NOT_FOUND))


def refusal(*parts: Part) -> Interruption:
    return Interruption(Answer(list(parts), Disposition.REFUSED))
