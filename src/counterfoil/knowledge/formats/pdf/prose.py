"""Lines become paragraphs, list items and headings."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import UNDER_ALL, Block, Footnote, Heading, ListItem, Paragraph
from counterfoil.knowledge.formats.footnotes import ends_with_number_word, plain
from counterfoil.knowledge.formats.pdf.page import Line, Style
from counterfoil.knowledge.formats.wording import (
    CLAUSE_NUMBER,
    ITEM_START,
    STAFF_MARKER,
    carries_on,
    is_finished,
    is_question,
    is_unfinished,
    is_value,
    join_lines,
)
from counterfoil.language.currencies import SIGN

_NOTE_START = regex(rf"\(?(\d{{1,2}}|[a-z])[.)]?\s+(?=\w|{SIGN})")
_LONGEST_HEADING = 140
_LONGEST_ENTRY = 7  # words
_ENOUGH_BREAKS = 6
_LEVELS_IN_A_SIZE = 200


@dataclass(frozen=True, slots=True)
class Typography:
    """What is usual in one document."""

    body: Style
    markers: frozenset[str]

    def stands_out(self, line: Line) -> bool:
        sizes = [word.style.size for word in line.words if word.text[0].isalpha()]
        if not sizes or line.style.size < (0.78 if line.is_bold else 0.9) * self.body.size:
            return False
        is_larger = line.style.size >= 1.15 * self.body.size and min(sizes) > self.body.size
        is_coloured = len({word.style.colour for word in line.words}) == 1 and _differ(line.style, self.body)
        return is_larger or (line.is_bold and not self.body.bold) or (is_coloured and "www." not in line.text)

    def is_heading(self, line: Line) -> bool:
        return self.stands_out(line) and not line.text.endswith(".")

    def is_no_row(self, line: Line) -> bool:
        return self.is_heading(line) or bool(_note_label(line, self))

    def is_minor(self, heading: Heading) -> bool:
        return heading.level >= -round(1.15 * self.body.size) * _LEVELS_IN_A_SIZE

    def level(self, line: Line, text: str) -> int:
        """Only the order of levels matters: larger type first, then a banner, capitals, colour and weight."""
        number = CLAUSE_NUMBER.match(text)
        depth = number[1].count(".") if number else 0 if re.match(r"[A-Z]+\. ", text) else 4
        depth += bool(number) + 4 * bool(re.match(r"[a-z][.)] ", text))
        is_banner = min(line.style.colour, default=0) > 0.9
        marks = (is_banner, text.isupper() and len(text) > 4, _differ(line.style, self.body), line.is_bold)
        plainness = sum(weight for weight, mark in zip((8, 4, 2, 1), marks, strict=True) if not mark)
        return -round(line.style.size) * _LEVELS_IN_A_SIZE + plainness * 10 + depth


def _differ(one: Style, other: Style) -> bool:
    return any(abs(a - b) > 0.35 for a, b in zip(one.colour, other.colour, strict=False))


def into_paragraphs(lines: list[Line], typography: Typography, right: float | None = None) -> list[list[Line]]:
    """`right` is where lines would wrap, if a box shows that."""
    if not lines:
        return []
    pitches = sorted((below.baseline - above.baseline) / below.style.size for above, below in pairwise(lines))
    breaks = [
        (above, below) for above, below in pairwise(lines) if carries_on(below.text) and not is_finished(above.text)
    ]
    wrapped = sorted((below.baseline - above.baseline) / below.style.size for above, below in breaks)
    leading = wrapped[len(wrapped) // 2] if wrapped else min([*pitches[len(pitches) // 4 :][:1], 1.4])
    # Where text is seen to wrap says more of the column's edge than a banner or a footer that runs past it.
    edges = sorted(above.box.right for above, _ in breaks)
    right = right or (edges[-2] if len(edges) >= _ENOUGH_BREAKS else max(line.box.right for line in lines))
    paragraphs = [[lines[0]]]
    for line in lines[1:]:
        if _continues(paragraphs[-1], line, leading, right, typography):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _continues(paragraph: list[Line], line: Line, leading: float, right: float, typography: Typography) -> bool:
    above = paragraph[-1]
    size = max(line.style.size, above.style.size)
    pitch = (line.baseline - above.baseline) / size
    is_full = above.box.right + line.words[0].box.width + 1.5 * size > right
    if STAFF_MARKER.search(line.text) and typography.stands_out(line) and not typography.stands_out(above):
        return False
    if line.text[0] in "(0123456789" and pitch < 1.9 and _is_a_count(above, line):
        return True
    if line.text.startswith(("\ufdd0", "*", "†", "‡")) or _note_label(line, typography):
        return False
    if ITEM_START.match(line.text) or CLAUSE_NUMBER.match(line.text):
        # A sentence may wrap just before "(b)" or a figure.
        return is_full and is_unfinished(above.text) and line.text[0] in "(0123456789" and not _is_item(paragraph[0])
    if carries_on(line.text) and not is_finished(above.text):
        return pitch < max(leading * 1.5, 1.9) and (line.text[0] != "(" or abs(line.style.size - above.style.size) < 2)
    if is_unfinished(above.text) and line.style == above.style and pitch < 1.5:
        return True
    if len(paragraph) == 1 and all(map(_ends_in_its_price, (above, line))):
        return False
    if pitch > leading * 1.15 or abs(line.style.size - above.style.size) > 0.25 * size:
        return False
    if typography.stands_out(above) != typography.stands_out(line):
        is_emphasis = (
            line.words[0].style.bold if above.is_bold else len(above.words) > 7 and line.style.size == above.style.size
        )
        return (
            is_full and not is_finished(above.text) and (len(paragraph) > 1 or is_unfinished(above.text) or is_emphasis)
        )
    if typography.stands_out(line):
        stands_alone = not is_full and (is_question(line.text) or bool(CLAUSE_NUMBER.match(above.text)))
        return line.style == above.style and not is_question(above.text) and not stands_alone
    if _is_item(paragraph[0]) and line.box.left < paragraph[0].box.left + 1 and is_finished(above.text):
        return False
    # Text in a box or an indent wraps short of the column's edge.
    is_long = len(above.words) > 8 and above.box.width > 0.75 * (right - above.box.left) and not is_finished(above.text)
    is_wrapped = is_long and line.box.left > above.box.left - 1 and (is_finished(line.text) or len(line.words) > 8)
    return is_full or is_unfinished(above.text) or (is_wrapped and not (": " in line.text and is_value(line.text)))


def _ends_in_its_price(line: Line) -> bool:
    label, _, price = line.text.rpartition(" ")
    is_an_entry = len(line.words) <= _LONGEST_ENTRY and not STAFF_MARKER.search(label)
    return is_an_entry and is_value(price) and not (is_finished(price) or is_unfinished(label))


def _is_a_count(above: Line, line: Line) -> bool:
    """As in "seven / (7) days" and "within / 7 days", which open no item and no footnote."""
    has_a_unit = re.match(r"\(?\d+\)? (?:[a-z]+ )?(?:day|week|month|year|hour|time|percent)s?\b", line.text)
    if has_a_unit and is_unfinished(above.text) and not above.text.endswith((" and", " or", ",")):
        return True
    return bool(re.match(r"\(\d+\)", line.text)) and ends_with_number_word(above.text)


def _is_item(line: Line) -> bool:
    return bool(ITEM_START.match(line.text))


def _note_label(line: Line, typography: Typography) -> re.Match[str] | None:
    """Small print that opens with a figure that is raised elsewhere."""
    found = _NOTE_START.match(line.text)
    return found if found and found[1] in typography.markers and line.style.size < typography.body.size else None


def into_blocks(
    lines: list[Line], typography: Typography, page: int, margin: float, right: float | None
) -> Iterator[Block]:
    """A bulleted line that stands out is a heading, if text of its own is indented under it."""
    bullet = math.inf  # where the item starts that the text so far is indented under
    for own, under in pairwise([*into_paragraphs(lines, typography, right), []]):
        block = as_block(own, typography, page, margin)
        has_text = bool(under) and not _is_item(under[0]) and under[0].box.left > own[0].box.left + 1
        if isinstance(block, ListItem) and not block.number and has_text and all(map(typography.stands_out, own)):
            block = Heading(block.text, typography.level(own[0], block.text), page, is_inferred=True)
        yield block
        if _is_item(own[0]) or own[0].box.left < bullet + 1:
            bullet = own[0].box.left if _is_item(own[0]) else math.inf
        elif under and _is_item(under[0]) and under[0].box.left < bullet + 1 and _asks_for_no_list(block):
            yield Heading("", UNDER_ALL, page, is_inferred=True)


def _asks_for_no_list(block: Block) -> bool:
    """An item's own text must not be taken for the lead-in of the next item, unless it says that it is."""
    return isinstance(block, Paragraph) and not (block.text.endswith(":") or is_unfinished(block.text))


def as_block(lines: list[Line], typography: Typography, page: int, margin: float) -> Block:
    first, text = lines[0], join_lines([line.text for line in lines])
    if label := _note_label(first, typography):
        return Footnote(label[1], text[label.end() :], page)
    item = ITEM_START.match(text)
    number = (item["number"] or item["dotted"]) if item else None
    if _is_heading(lines, plain(text), typography) and (not item or number) and text[0] not in "\ufdd0*†":
        is_only_bold = first.style._replace(bold=False) == typography.body and not text.isupper()
        return Heading(text, typography.level(first, text), page, is_inferred=True, is_only_bold=is_only_bold)
    if item:
        return ListItem(text[item.end() :], round((first.box.left - margin) / 6), number, page)
    return Paragraph(text, page)


def with_plain_titles(blocks: list[Block]) -> list[Block]:
    """Names in the body's own type head the sentence under each, where two or more such pairs follow one another."""

    def is_a_pair(name: Block, under: Block) -> bool:
        if not (isinstance(name, Paragraph) and isinstance(under, Paragraph)):
            return False
        is_a_name = name.text.istitle() and len(name.text.split()) <= _LONGEST_ENTRY and name.text[-1].isalpha()
        return is_a_name and not is_value(name.text) and is_finished(under.text)

    starts = {at for at, pair in enumerate(pairwise(blocks)) if is_a_pair(*pair)}
    titled = list(blocks)
    for at in sorted((at for at in starts if not starts.isdisjoint((at - 2, at + 2))), reverse=True):
        name, under = blocks[at : at + 2]
        assert isinstance(name, Paragraph)
        title = Heading(name.text, 0, name.page, is_inferred=True)
        section_end = Heading("", 0, name.page, is_inferred=True)
        titled[at : at + 2] = [title, under, section_end]
    return titled


def _is_heading(lines: list[Line], text: str, typography: Typography) -> bool:
    if all(map(typography.stands_out, lines)):
        is_a_title = CLAUSE_NUMBER.match(text) and lines[0].style.size > typography.body.size and len(text.split()) < 15
        is_sentence = text.endswith((".", ",", ";")) and len(text.split()) > 5 and not is_a_title
        # A list of questions may have statements among them, such as "I can't sign in."
        is_prompt = lines[0].is_bold and _differ(lines[0].style, typography.body) and text.startswith(("I ", "My "))
        return is_question(text) or is_prompt or (len(text) <= _LONGEST_HEADING and not is_sentence)
    is_capitals = text.isupper() and sum(map(str.isalpha, text)) > 0.7 * len(text) > 3
    return is_capitals and len(lines) == 1 and len(text) <= 70 and not is_finished(text)
