"""The records as JSON. Money travels as a decimal string, since systems disagree on some currencies' minor units."""

import json
import re
from collections.abc import Callable
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money

_DECIMAL = r"^-?[0-9]{1,18}(\.[0-9]{1,18})?$"
_CURRENCY = "^[A-Z]{3}$"
_MONEY_SCHEMA = {
    "type": "object",
    "properties": {
        "amount": {"type": "string", "pattern": _DECIMAL},
        "currency": {"type": "string", "pattern": _CURRENCY},
    },
    "required": ["amount", "currency"],
}


class Wire(BaseModel):
    """A null counts as left out, and an unknown member is ignored, so that either side can grow."""

    model_config = ConfigDict(frozen=True, str_max_length=2000)

    @classmethod
    def read(cls, data: dict[str, Any]) -> Self:
        """The error names the member at fault, and never its value."""
        try:
            return cls.model_validate_json(json.dumps(_each_object(data, _from_wire)), strict=True)
        except ValidationError as error:
            fault = error.errors()[0]
            raise Invalid(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None

    def written(self) -> dict[str, Any]:
        data: dict[str, Any] = _each_object(self.model_dump(mode="json", exclude_none=True), _to_wire)
        return data

    @classmethod
    def wire_schema(cls) -> dict[str, Any]:
        schema = cls.model_json_schema(mode="serialization")
        if "Money" in schema.get("$defs", ()):
            schema["$defs"]["Money"] = _MONEY_SCHEMA
        return schema


def _each_object(value: Any, change: Callable[[dict[str, Any]], dict[str, Any]]) -> Any:
    if isinstance(value, dict):
        return change({name: _each_object(member, change) for name, member in value.items() if member is not None})
    return [_each_object(member, change) for member in value] if isinstance(value, list) else value


def _to_wire(members: dict[str, Any]) -> dict[str, Any]:
    if "minor" not in members:
        return members
    return {"amount": str(Money(**members)), "currency": members["currency"]}


def _from_wire(members: dict[str, Any]) -> dict[str, Any]:
    amount, currency = members.get("amount"), members.get("currency")
    if "minor" not in members and (amount is None or isinstance(amount, dict)):
        return members
    if not (isinstance(amount, str) and re.fullmatch(_DECIMAL, amount) and re.fullmatch(_CURRENCY, str(currency))):
        raise Invalid('money must look like {"amount": "-12.50", "currency": "USD"}, with the amount as a string')
    try:
        return {"minor": Money.parse(amount, str(currency)).minor, "currency": currency}
    except Invalid:
        raise Invalid(f"an amount is too large, or has more decimals than {currency}") from None
