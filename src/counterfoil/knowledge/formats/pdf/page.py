"""A page as positioned words and rules. Lengths are in points, from the top left corner."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol, Self


class Placed(Protocol):
    @property
    def box(self) -> "Box": ...


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> Self:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def shared_width(self, other: "Box") -> float:
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Box") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)


class Style(NamedTuple):
    size: float
    bold: bool = False
    colour: tuple[float, ...] = ()
    monospaced: bool = False

    @property
    def space(self) -> float:
        return self.size * (0.6 if self.monospaced else 0.28)


@dataclass(slots=True)
class Word:
    text: str
    box: Box
    style: Style
    spaced: bool = False
    """Whether the file has a space before it, however narrow."""


@dataclass(frozen=True)
class Phrase:
    """Words on one line with only ordinary spaces between them."""

    words: Sequence[Word]

    @cached_property
    def box(self) -> Box:
        return Box.around(word.box for word in self.words)

    @cached_property
    def text(self) -> str:
        text = self.words[0].text
        for before, word in zip(self.words, self.words[1:], strict=False):
            apart = word.spaced or word.box.left - before.box.right > 0.12 * max(word.style.size, before.style.size)
            text += f" {word.text}" if apart else word.text
        return text

    @cached_property
    def style(self) -> Style:
        return usual_style(self.words)


@dataclass(frozen=True)
class Line:
    phrases: Sequence[Phrase]

    @cached_property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]

    @cached_property
    def box(self) -> Box:
        return Box.around(phrase.box for phrase in self.phrases)

    @cached_property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @cached_property
    def style(self) -> Style:
        return usual_style(self.words)

    @cached_property
    def baseline(self) -> float:
        return next(word.box.bottom for word in self.words if word.style == self.style)

    @cached_property
    def is_bold(self) -> bool:
        return self.style.bold and all(word.style.bold for word in self.words if word.text[:3].isalpha())


@dataclass(slots=True)
class Page:
    number: int
    box: Box
    words: list[Word]
    rules: list[Box] = field(default_factory=list)
    """Drawn lines and the edges of shaded areas. Each has no width, or no height."""
    has_images: bool = False
    pictures: list[Box] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    """Each run of text that is covered or invisible."""
    panels: list[Box] = field(default_factory=list)
    """Shapes large enough to hold a few lines."""
    has_turned_text: bool = False
    """Some that stands sideways or aslant among the rest was not read."""


def usual_style(words: Iterable[Word]) -> Style:
    counts: Counter[Style] = Counter()
    for word in words:
        counts[word.style] += len(word.text) if word.text[0] != "\ufdd0" else 0
    return counts.most_common(1)[0][0]


def into_lines(phrases: Iterable[Phrase]) -> list[Line]:
    rows: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.box.y):
        if rows and side_by_side(max(rows[-1], key=lambda other: other.box.width).box, phrase.box):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [Line(sorted(row, key=lambda phrase: phrase.box.left)) for row in rows]


def side_by_side(one: Box, other: Box) -> bool:
    return one.shared_height(other) > 0.6 * min(one.height, other.height)
