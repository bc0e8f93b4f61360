"""A box's title heads what the box holds, and the text after it goes on under the heading that stood before."""

from bisect import bisect
from dataclasses import dataclass, replace
from operator import itemgetter

from counterfoil.knowledge.formats.blocks import UNDER_ALL, Block, Edge, Heading, ListItem, Paragraph, Table
from counterfoil.knowledge.formats.figures import is_label
from counterfoil.knowledge.formats.wording import (
    CLAUSE_NUMBER,
    PHONE,
    STAFF_MARKER,
    is_bare_value,
    is_finished,
    is_question,
    is_unfinished,
    is_value,
)

_BOX_LEVEL = 500  # under any format's own headings
_LONGEST_TAGLINE = 200


@dataclass(frozen=True, slots=True)
class _Box:
    start: int
    end: int
    title: Heading
    rest: list[Block]
    following: Block | None
    """What comes next, unless that is a heading to match its title."""


def in_a_box(blocks: list[Block], *, is_an_aside: bool = False) -> list[Block]:
    """An aside is surely part of the section around it. Another box may be a section itself, or the banner of one."""
    match blocks:
        case [Paragraph() as first, *rest] if rest and _is_a_plain_title(first, rest):
            blocks, is_an_aside = [Heading(first.text, _BOX_LEVEL, first.page, is_inferred=True), *rest], True
    titles = _titles(blocks)
    if not titles or any(STAFF_MARKER.search(title.text) for title in titles):
        return blocks
    if (is_an_aside or all(title.is_only_bold for title in titles)) and not isinstance(blocks[-1], Heading):
        blocks = _lowered(blocks)
    return [Edge("", UNDER_ALL, is_inferred=True, opens=True), *blocks, Edge("", UNDER_ALL, is_inferred=True)]


def with_boxes_placed(blocks: list[Block]) -> list[Block]:
    """A banner loses its edges. A box in the middle of a section comes under that section, however large its title."""
    if not (boxes := _boxes(blocks)):
        return blocks
    boxed = {at for box in boxes for at in range(box.start, box.end)}
    bare = [(at, one) for at, one in enumerate(blocks) if at not in boxed and isinstance(one, Heading) and one.text]
    priced = next((at for at, block in enumerate(blocks) if _has_figures(block)), len(blocks))
    levels = {box.title.level for box in boxes}
    alike = {level: _Peers([box for box in boxes if box.title.level == level], bare, priced) for level in levels}
    placed, dropped = list(blocks), set()
    for box in reversed(boxes):
        peers = alike[box.title.level]
        if box.title.level < _BOX_LEVEL and peers.is_a_banner(box):
            dropped |= {box.start, box.end}
        elif _may_open_a_section(box, bare):
            placed[box.end] = Heading("", box.title.level, is_inferred=True)
            dropped.add(box.start)
        elif box.following and not peers.is_a_section(box):
            placed[box.start : box.end] = _lowered(placed[box.start : box.end])
    return [block for at, block in enumerate(placed) if at not in dropped]


class _Peers:
    """The boxes whose titles are of one rank. Sections that are drawn as boxes or banners are all drawn so."""

    def __init__(self, boxes: list[_Box], bare: list[tuple[int, Heading]], priced: int) -> None:
        """`bare` has the headings that are in no box, and `priced` is where the first figure stands."""
        first, *others = boxes
        rivals = [at for at, one in bare if one.level <= first.title.level]
        self._ends = {box.end for box in boxes if box.rest}
        self._has_a_band = len(self._ends) < len(boxes)
        self._ranks_as_a_section = any(one.level == first.title.level for _, one in bare)
        self._names_the_document = first.start < min(2, priced) and not (others or rivals)
        self._are_from_the_start = bool(others) and first.start < priced and all(box.following for box in boxes)
        are_over_tables = all(isinstance(box.following, Table) for box in boxes)
        self._are_alone = all(at < first.start for at in rivals) and (are_over_tables or not rivals[1:])

    def is_a_banner(self, box: _Box) -> bool:
        name = box.title.text.strip()
        if not box.rest:
            is_an_offer = _has_figures(box.title) and (name.endswith("!") or "? " in name)
            return not is_an_offer
        if self._names_the_document or (box.following and CLAUSE_NUMBER.match(name)):
            return True
        if not (lines := _tagline(box)):
            return False
        if any(is_finished(line) or is_value(line) for line in lines):
            return self._has_a_band or (self._are_from_the_start and self._are_alone)
        return self._has_a_band or self._are_from_the_start or self._ranks_as_a_section

    def is_a_section(self, box: _Box) -> bool:
        return box.start - 1 in self._ends or (self._ranks_as_a_section and len(self._ends) > 1)


def _is_a_plain_title(first: Paragraph, rest: list[Block]) -> bool:
    """Over a list a plain line is its lead-in, and over short lines it is one of them, as in an address."""
    says_more = any(
        isinstance(one, Table) or is_finished(one.text) or (is_value(one.text) and not is_bare_value(one.text))
        for one in rest
    )
    leads_in = isinstance(rest[0], ListItem) or is_unfinished(first.text)
    return (is_label(first) or is_question(first.text)) and says_more and not leads_in and not _titles(rest)


def _titles(blocks: list[Block]) -> list[Heading]:
    return [block for block in blocks if isinstance(block, Heading) and block.text]


def _lowered(blocks: list[Block]) -> list[Block]:
    levels = sorted({block.level for block in blocks if isinstance(block, Heading)} - {UNDER_ALL})
    return [
        replace(one, level=_BOX_LEVEL + levels.index(one.level), is_only_bold=one.is_only_bold and at > 1)
        if isinstance(one, Heading) and one.level in levels
        else one
        for at, one in enumerate(blocks)
    ]


def _boxes(blocks: list[Block]) -> list[_Box]:
    """In the order in which they start."""
    boxes: dict[int, _Box] = {}
    ends = []
    for at, edge in reversed(list(enumerate(blocks))):
        if isinstance(edge, Edge) and not edge.opens:
            ends.append(at)
        elif isinstance(edge, Edge) and (titles := _titles(blocks[at : (end := ends.pop())])):
            title = min(titles, key=lambda heading: heading.level)
            rest = [one for one in blocks[at:end] if one is not title and (isinstance(one, Table) or one.text)]
            following = boxes[end + 1].title if end + 1 in boxes else next(iter(blocks[end + 1 : end + 2]), title)
            is_last = isinstance(following, Heading) and (following.level <= title.level or not following.text)
            boxes[at] = _Box(at, end, title, rest, None if is_last else following)
    return list(boxes.values())[::-1]


def _tagline(box: _Box) -> list[str]:
    """What stands under a name, if it is as brief as a banner's."""
    lines = [one.text for one in box.rest if isinstance(one, Paragraph | Heading)]
    is_brief = len(lines) == len(box.rest) and sum(map(len, lines)) <= _LONGEST_TAGLINE
    return lines if box.following and is_brief and not box.title.text.strip().endswith(("?", "!", ":")) else []


def _may_open_a_section(box: _Box, bare: list[tuple[int, Heading]]) -> bool:
    """It ranks with the heading before, and stands over a subheading. That is then given to neither."""
    if not (isinstance(under := box.following, Heading) and (lines := _tagline(box))) or any(map(is_value, lines)):
        return False
    earlier = (bare[at][1] for at in reversed(range(bisect(bare, box.start, key=itemgetter(0)))))
    before = next((one for one in earlier if one.level < under.level), None)
    return before is not None and box.title.level <= before.level and not STAFF_MARKER.search(before.text)


def _has_figures(block: Block) -> bool:
    return isinstance(block, Table) or is_value(block.text) or bool(PHONE.search(block.text))
