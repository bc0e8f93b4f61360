"""A TOML file that a person wrote, read so that each fault has its line."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Self, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from counterfoil.administration.folders.faults import Fault, FaultyFolder, Findings, did_you_mean
from counterfoil.base.errors import Invalid
from counterfoil.base.patterns import regex
from counterfoil.base.text_files import decode

Model = TypeVar("Model", bound=BaseModel)
Place = tuple[str | int, ...]

_TABLE = regex(r"\s*(\[\[?)\s*([\w. \"-]+?)\s*\]\]?\s*(?:#.*)?")
_KEY = regex(r"\s*([\w.\"-]+)\s*=")


@dataclass(frozen=True, slots=True)
class TomlFile:
    name: str
    lines: Mapping[Place, int]
    findings: Findings
    top: type[BaseModel]
    """What the lines above the first table are."""
    also_at_the_top: Sequence[str]

    def in_small_letters(self) -> Self:
        small = {tuple(p.lower() if isinstance(p, str) else p for p in at): line for at, line in self.lines.items()}
        return replace(self, lines=small)

    def entries(self, model: type[Model], key: str, values: object) -> list[tuple[int | None, Model]]:
        if not isinstance(values, list):
            self.fault((key,), f"Write each {key} under [[{key}]], with double brackets.")
            return []
        read = ((self._line((key, at)), self.model(model, each, (key, at))) for at, each in enumerate(values))
        return [(line, entry) for line, entry in read if entry]

    def model(self, model: type[Model], values: object, place: Place) -> Model | None:
        try:
            return model.model_validate(values)
        except ValidationError as error:
            for fault in error.errors():
                where = (*place, *fault["loc"])
                name = ".".join(part for part in where if isinstance(part, str))
                if fault["type"] == "extra_forbidden":
                    self.fault(where, f"{name} is not a setting.{self._cure_for_unknown(model, place, fault['loc'])}")
                elif fault["type"] == "missing":
                    self.fault(where, f"{name} is missing. Add it.")
                else:
                    cause = fault["msg"].removeprefix("Value error, ")
                    self.fault(where, f"{name}{': ' if name else ''}{cause}{'' if cause[-1] in '.?' else '.'}")
            return None

    def fault(self, place: Place, cause: str) -> None:
        self.findings.fault(self.name, self._line(place), cause)

    def _line(self, place: Place) -> int | None:
        return next((self.lines[place[:n]] for n in range(len(place), -1, -1) if place[:n] in self.lines), None)

    def _cure_for_unknown(self, model: type[BaseModel], place: Place, inside: Place) -> str:
        key = str(inside[-1])
        if len(place + inside) > 1 and key in self.top.model_fields:
            return " Move it above the first line in [brackets]."
        known = [*model.model_fields, *(() if place else self.also_at_the_top)]
        for part in inside[:-1]:
            if isinstance(part, str) and part in model.model_fields:
                annotation = model.model_fields[part].annotation
                types: tuple[Any, ...] = (annotation, *get_args(annotation))
                model = next((each for each in types if hasattr(each, "model_fields")), model)
                known = list(model.model_fields)
        return did_you_mean(key.lower(), known) or " Remove it."


def load_toml(
    path: Path, name: str, findings: Findings, top: type[BaseModel], *also_at_the_top: str
) -> tuple[dict[str, Any], TomlFile]:
    """Raises `FaultyFolder` if it is no TOML at all."""
    try:
        text = decode(path.read_bytes()).replace("\N{NO-BREAK SPACE}", " ")
        return tomllib.loads(text, parse_float=Decimal), TomlFile(name, _lines_of(text), findings, top, also_at_the_top)
    except Invalid as error:
        raise FaultyFolder([Fault(name, None, str(error))]) from None
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).partition(" (at ")
        line = int(at[1]) if (at := re.match(r"line (\d+)", place)) else len(text.splitlines())
        cure = 'Text goes in straight "quotes", dates look like 2026-01-31, and a setting stands once.'
        raise FaultyFolder([Fault(name, line, f"This is not TOML: {cause}. {cure}")]) from None


def _lines_of(text: str) -> dict[Place, int]:
    """Where each table and key stands, which tomllib does not tell."""
    lines: dict[Place, int] = {}
    table: Place = ()
    seen = Counter[Place]()
    for number, line in enumerate(text.split("\n"), 1):
        if header := _TABLE.fullmatch(line):
            table = _dotted(header[2])
            if header[1] == "[[":
                seen[table] += 1
                table = (*table, seen[table] - 1)
            place = table
        elif key := _KEY.match(line):
            place = (*table, *_dotted(key[1]))
        else:
            continue
        for length in range(1, len(place) + 1):
            lines.setdefault(place[:length], number)
    return lines


def _dotted(name: str) -> Place:
    return tuple(part.strip(' "') for part in name.split("."))
