"""The numbered sources that a model is shown. They are the verifier's own list, so both read the very same text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pydantic import BaseModel

from counterfoil.assistant.verifier.prose import Ground
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.knowledge.clauses import Passage
from counterfoil.language.masking import contacts_in, mask
from counterfoil.language.voice import Voice

_MOST_ITEMS = 20
_LONGEST_VALUE = 300


@dataclass
class Dossier:
    grounds: list[Ground]
    room: int = 12_000
    """Characters left for sources in this turn's prompt."""

    def show(self, grounds: Iterable[Ground], share: int = 4000) -> str:
        """Each source is shown whole or not at all, since a clause that is cut short may lose its condition."""
        lines, left_out = [], 0
        for ground in dict.fromkeys(grounds):
            size = len(ground.heading) + len(ground.text)
            if ground in self.grounds:
                lines.append(f"[{self.grounds.index(ground) + 1}] As above.")
            elif size > min(share, self.room):
                left_out += 1
            else:
                self.grounds.append(ground)
                self.room, share = self.room - size, share - size
                lines.append(f"[{len(self.grounds)}] ({ground.heading}) {ground.text}")
        return "\n".join([*lines, *([f"{left_out} more did not fit."] if left_out else [])]) or "Nothing found."


def clause(passage: Passage, region: str | None) -> Ground:
    place = passage.title if passage.section == passage.title else f"{passage.title}, {passage.section}"
    text = mask(passage.quote, keep=contacts_in(passage.quote, region=region), region=region)
    return Ground(mask(place, region=region), " ".join(text.split()), passage)


def records(tool: str, result: BaseModel, voice: Voice) -> Iterator[Ground]:
    """Each item of a list is a source of its own, so that a figure stays with its record."""
    heading = tool.replace("_", " ")
    members = _members(result)
    lists = {
        name: held for name, held in members.items() if isinstance(held, list | tuple) and any(map(_members, held))
    }
    summary = {name: held for name, held in members.items() if name not in lists}
    summary |= {f"{name} not shown": len(held) - _MOST_ITEMS for name, held in lists.items() if held[_MOST_ITEMS:]}
    if text := _written(summary, voice):
        yield Ground(heading, text)
    for name, items in lists.items():
        yield from (
            Ground(f"{heading}, {name.replace('_', ' ')}", _written(item, voice)) for item in items[:_MOST_ITEMS]
        )


def _members(held: object) -> dict[str, object]:
    return dict(held) if isinstance(held, BaseModel | Mapping) else {}


def _written(held: object, voice: Voice) -> str:
    if isinstance(held, bool):
        return "yes" if held else "no"
    if isinstance(held, Money | Decimal | int | date | Period):
        return voice.say(held)
    if isinstance(held, list | tuple):
        return ", ".join(_written(member, voice) for member in held[:_MOST_ITEMS])
    if isinstance(held, BaseModel | Mapping):
        written = {name: _written(value, voice) for name, value in _members(held).items() if value is not None}
        return "; ".join(f"{str(name).replace('_', ' ')}: {value}" for name, value in written.items() if value)
    # The registry has masked all but ids, and some banks use an account's number as its id.
    return " ".join((held if type(held) is str else mask(str(held))).split())[:_LONGEST_VALUE]
