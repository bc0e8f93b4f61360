from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


def _storable(text: str) -> str:
    return text.replace("\0", " ").encode(errors="replace").decode()


Storable = Annotated[str, AfterValidator(_storable)]
"""Text without what PostgreSQL refuses: NUL, and half of a surrogate pair."""

ClientId = Annotated[
    str,
    Field(pattern=r"^[ -~]{1,100}$", description="Sending the same one again gets the same answer, and adds nothing."),
]
