from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


def _storable(text: str) -> str:
    return text.replace("\0", " ").encode(errors="replace").decode()


Storable = Annotated[str, AfterValidator(_storable)]
"""Text without what PostgreSQL refuses: NUL, and half of a surrogate pair."""
