"""Types of argument that many tools share. The embedded engine has a parser for each `Reading`."""

from enum import Enum, auto
from typing import Annotated

from pydantic import Field

from counterfoil.banking.staff_records import Window
from counterfoil.tools.tool import Arguments


class Reading(Enum):
    """Marks how an argument is read from a message, where its type alone doesn't say."""

    CUSTOMER = auto()
    CARD = auto()
    ACCOUNT = auto()
    FEE = auto()
    CASE = auto()
    PRODUCT = auto()
    EXPIRY = auto()
    WHOLE_MESSAGE = auto()
    REMARK = auto()
    NEVER = auto()


Text = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")]
CustomerRef = Annotated[Text, Field(description="A customer's id, e-mail address or name."), Reading.CUSTOMER]
CardRef = Annotated[Text, Field(description="A card's id or last four digits, or its holder."), Reading.CARD]
AccountRef = Annotated[
    Text, Field(description="A customer, or the id or last four digits of an account or a card."), Reading.ACCOUNT
]
FeeRef = Annotated[Text, Field(description="A fee's id, or the customer, account or card charged."), Reading.FEE]
CaseRef = Annotated[Text, Field(description="A case's reference, like KTXB-MQRD."), Reading.CASE]
Product = Annotated[Text, Field(description="As list_products names it."), Reading.PRODUCT]
Query = Annotated[Text, Field(max_length=4000), Reading.WHOLE_MESSAGE]
Remark = Annotated[Text, Reading.REMARK]


class Paged(Arguments):
    page: Annotated[int, Field(ge=1, le=1_000_000), Reading.NEVER] = 1
    page_size: Annotated[int, Field(ge=1, le=100), Reading.NEVER] = 10

    @property
    def window(self) -> Window:
        return Window(self.page_size, (self.page - 1) * self.page_size)
