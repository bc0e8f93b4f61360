"""A reply, as it is sent and as it is stored."""

from datetime import date, datetime
from enum import StrEnum, auto
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue


class Disposition(StrEnum):
    ANSWERED = auto()
    NOT_FOUND = auto()
    CLARIFY = auto()
    PROPOSED = auto()
    CANCELLED = auto()
    HANDED_OFF = auto()
    REFUSED = auto()
    OUT_OF_SCOPE = auto()
    SIGN_IN_REQUIRED = auto()
    UNAVAILABLE = auto()


UNMET = (
    Disposition.NOT_FOUND,
    Disposition.OUT_OF_SCOPE,
    Disposition.REFUSED,
    Disposition.SIGN_IN_REQUIRED,
    Disposition.UNAVAILABLE,
)
"""The person asked for something, and did not get it."""


class Route(StrEnum):
    POLICY = auto()
    ACCOUNT = auto()
    MIXED = auto()
    CALCULATOR = auto()
    ACTION = auto()
    DISPUTE = auto()
    HUMAN = auto()
    RECORDS = auto()
    SERVICE = auto()
    SMALLTALK = auto()
    NONE = auto()


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True, json_schema_serialization_defaults_required=True)


class QuotedLink(Shape):
    text: str
    url: str
    """http, https, tel or mailto."""
    start: int
    """Where its words begin in the quote, in code points."""


class Citation(Shape):
    clause: str
    document: str
    title: str
    effective: date
    section: str
    page: int | None
    quote: str
    url: str | None = None
    """The page that it was read from."""
    links: tuple[QuotedLink, ...] = ()


class Read(Shape):
    tool: str
    account: str


class ProposedChange(Shape):
    id: str
    digest: str
    action: str
    payload: dict[str, JsonValue]


class TextBlock(Shape):
    kind: Literal["text"] = "text"
    text: str


class QuoteBlock(Shape):
    kind: Literal["quote"] = "quote"
    text: str
    source: str
    clause: str
    url: str | None = None
    links: tuple[QuotedLink, ...] = ()


class TableBlock(Shape):
    kind: Literal["table"] = "table"
    columns: list[str]
    rows: list[list[str]]
    """A cell's second line is a note, such as a transaction's original descriptor."""
    numeric: list[bool]


class Series(Shape):
    name: str
    values: list[float]
    shown: list[str]
    """Each value as the reader's locale writes it. `values` are only for drawing."""


class ChartBlock(Shape):
    kind: Literal["chart"] = "chart"
    style: Literal["bar", "line"]
    title: str
    labels: list[str]
    series: list[Series]


class LinkBlock(Shape):
    kind: Literal["link"] = "link"
    text: str
    url: str


Block = Annotated[TextBlock | QuoteBlock | TableBlock | ChartBlock | LinkBlock, Field(discriminator="kind")]


class OpenedCase(Shape):
    id: str
    needs_contact: bool = False
    """A visitor's case, which staff can follow up only if the contact form is filled in."""
    token: str | None = None
    """For the bank's contact centre, which exchanges it for the summary."""


class FormField(Shape):
    name: str
    label: str
    type: Literal["address", "email", "phone"]
    optional: bool
    detail: str | None
    """The id of what was given before, which only its owner can read."""


class Form(Shape):
    """For what must stay out of the chat. It is sent to the conversation's `/form`."""

    service: str
    fields: list[FormField]


class Reply(Shape):
    id: str
    reference: str
    created_at: datetime
    author: Literal["assistant", "person"] = "assistant"
    disposition: Disposition
    route: Route
    text: str
    """Stands alone. `blocks` hold the same reply for a client that draws tables, charts and quotes."""
    blocks: list[Block] = []
    citations: list[Citation] = []
    suggestions: list[Citation] = []
    reads: list[Read] = []
    verdict: str | None = None
    service: str | None = None
    """The name of the bank's service that this starts, continues or links to."""
    form: Form | None = None
    approval: ProposedChange | None = None
    choices: list[str] = []
    """Sending one of these as the next message picks it."""
    case: OpenedCase | None = None
    relayed: bool = False
    """The message went to the person who is talking here, and this only says so."""
    language: str = "en"
    notice: str | None = None
    """With a conversation's first reply: says that the assistant is automated."""
