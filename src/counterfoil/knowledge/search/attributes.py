"""What kind of fact a question asks for, and whether a clause states one of that kind."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from counterfoil.base.patterns import regex
from counterfoil.language.currencies import SIGN


@dataclass(frozen=True, slots=True)
class Attribute:
    """See `english/attributes.toml`."""

    name: str
    asked: re.Pattern[str]
    form: re.Pattern[str]
    cue: re.Pattern[str]
    ideas: frozenset[str]

    def is_stated_in(self, text: str) -> bool:
        return bool(self.form.search(text))

    def is_cued_in(self, text: str) -> bool:
        return bool(self.cue.search(text))


def asked_in(question: str) -> Attribute | None:
    return next((attribute for attribute in _attributes() if attribute.asked.search(question)), None)


@cache
def _attributes() -> list[Attribute]:
    tables = tomllib.loads((files(__package__) / "english" / "attributes.toml").read_text(encoding="utf-8"))
    forms = tables.pop("forms") | {"sign": [SIGN]}

    def any_of(patterns: list[str]) -> str:
        return re.sub(r"<([a-z]+)>", lambda name: f"(?:{any_of(forms[name[1]])})", "|".join(patterns))

    def attribute(name: str, table: dict[str, list[str]]) -> Attribute:
        asked, form, cue = (regex(any_of(table.get(key, [])), re.IGNORECASE) for key in ("asked", "form", "cue"))
        return Attribute(name, asked, form, cue, frozenset(f"@{idea}" for idea in table.get("ideas", [])))

    return [attribute(name, table) for name, table in tables.items()]
