"""What results are made of, and their masking."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainSerializer, WithJsonSchema

from counterfoil.approvals.approval import Sheet, Status
from counterfoil.assistant.screening.screen import published_by
from counterfoil.base.money import Money
from counterfoil.conversations.reply import Citation
from counterfoil.identity.scope import Scope
from counterfoil.language.masking import Recorded, mask

T = TypeVar("T")

_LONG_NUMBER = 10**11


class _Verbatim(str):
    __slots__ = ()


Id = Annotated[str, AfterValidator(_Verbatim)]
"""Text that masking leaves alone, since the caller needs it whole for the next call."""

Description = Annotated[str, AfterValidator(Recorded)]
"""A transaction's, whose references masking leaves alone."""

Cash = Annotated[
    Money,
    PlainSerializer(lambda money: f"{money} {money.currency}", when_used="json"),
    WithJsonSchema({"type": "string", "examples": ["-12.50 EUR"]}),
]


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True, defer_build=True)


class Row(Result):
    @classmethod
    def of(cls, record: Any) -> Self:
        return cls.model_validate(record)


class Page(Result, Generic[T]):
    items: list[T]
    total: int
    more: int = Field(description="How many come after this page.")


class Said(Result):
    """The result of a skill that answers in sentences."""

    text: str
    citations: list[Citation]
    verdict: str | None


class Prepared(Result):
    """What a caller gets of a write: nothing has changed, and a person has yet to approve it in Counterfoil."""

    id: str
    digest: str
    action: str
    payload: dict[str, Any]
    status: Status
    needs_checker: bool
    sheet: Sheet


def masking_for(scope: Scope) -> Callable[[str], str]:
    return partial(mask, keep=published_by(scope.bank.settings))


def masked(held: Any, masking: Callable[[str], str]) -> Any:
    """A copy in which all text has been through `masking`."""
    match held:
        case _Verbatim():
            return held
        case Recorded():
            return held.masked()
        case str():
            return held if (hidden := masking(held)) == held else hidden
        case int() if abs(held) >= _LONG_NUMBER:
            return held if (hidden := masking(str(held))) == str(held) else hidden
        case BaseModel():
            return held.model_copy(update={name: masked(value, masking) for name, value in held})
        case dict():
            return {masked(key, masking): masked(value, masking) for key, value in held.items()}
        case list() | tuple():
            return type(held)(masked(member, masking) for member in held)
    return held
