"""Footnotes: keeping markers out of figures, and finding the text that each marker points to."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import (
    MARKER,
    Block,
    Footnote,
    Heading,
    ListItem,
    Paragraph,
    Row,
    Table,
    marker,
)

_RAISED_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_RAISED = regex(r"⁽?([⁰¹²³⁴-⁹]+(?:[,˒][⁰¹²³⁴-⁹]+)*)⁾?")
_SYMBOLS = r"\*{1,4}|[†‡]{1,3}|\^{1,2}|\#{1,2}"
_TYPED = regex(
    rf" ?\[\^?(\w{{1,20}})\]|(?<=\S) ?({_SYMBOLS})(?![\w*#])|"
    rf"(?<=\S)\((\d{{1,2}})\)| \((\d{{1,2}})\)(?=[;:]|$)|(?<!\S)({_SYMBOLS})"
)
_DEFINITION = regex(
    rf"(?:{MARKER.pattern}|\[\^(\w+)\]:|\[(\d{{1,2}})\]:?|({_SYMBOLS})(?![\d*]))[.):]?\s*(?P<text>\S.*)", re.DOTALL
)
_NUMBERED = regex(r"(?:Note )?\(?(\d{1,2}|[a-z])(?: ?[.):])?\s+(?=[A-Z$£€])")
_NEXT_NOTE = regex(r"(?<=\.) (?=\(?\d{1,2}[.)] [A-Z])")
_NEXT_SIGN = regex(rf"(?<=\.) (?=(?:{_SYMBOLS}|\ufdd0[^\ufdd1]+\ufdd1|\(?(?:\d\d?|[a-z])[.)]? ) ?[A-Z$£€])")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_BRACKETED = regex(r"[(\[](\d{1,2})[)\]]")
_NUMBER_WORD = (
    r"\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)"
    r"(?:teen|ty)|twenty|forty|first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th)"
)
_BEFORE_A_COUNT = regex(
    rf"(?:{_NUMBER_WORD}|(?:§|\b(?:section|clause|paragraph|article|rule|regulation|item|cfr))s? ?[\d.]*(?:\(\w+\))*|"
    r"\(\w{1,3}\)) ?$",
    re.IGNORECASE,
)
_NOTES = regex(r"(?:important |legal )?(?:(?:foot|end)?notes?|disclosures?|disclaimers?|information):?", re.IGNORECASE)
_INVISIBLE = regex("[\u00ad\u200b\u2060\ufeff]")
_SPACE_BEFORE_STOP = regex(r" (?=[.,](?: |$))")


def as_footnote(block: Block) -> Block:
    """A paragraph that opens with a marker is that marker's footnote."""
    if isinstance(block, Paragraph) and (found := _DEFINITION.match(mark_raised(block.text.strip()))):
        return Footnote(next(label for label in found.groups() if label), found["text"], block.page)
    return block


def with_footnotes(blocks: list[Block], kept_whole: re.Pattern[str]) -> list[Block]:
    """Also finds those that stand in a table's own cells, and those written as a numbered list."""
    found: list[Block] = []
    waiting: set[str] = set()
    start, labels = _closing_list(blocks)
    for at, block in enumerate(blocks):
        parts: list[Block] = [block, *_lift_notes(block, waiting)] if isinstance(block, Table) else [as_footnote(block)]
        may_close = at == start and labels <= waiting and plain("".join(_texts(found[-1]))).endswith(".")
        if waiting and isinstance(block, Paragraph | ListItem) and (may_close or _comes_before_notes(found[-1])):
            note = _numbered_note(_as_typed(block), block.page, waiting) or _lettered_note(block, waiting)
            parts = [note] if note else parts
        parts = [note for part in parts for note in _parted(part, waiting, kept_whole)]
        for part in parts:
            if isinstance(part, Footnote):
                waiting.discard(part.label)
            elif not isinstance(part, Table):
                waiting.update(MARKER.findall(mark_raised(part.text)))
        found.extend(parts)
    return found


def _parted(block: Block, waiting: set[str], kept_whole: re.Pattern[str]) -> list[Block]:
    """Small print may run several notes together in one paragraph."""
    if not isinstance(block, Footnote) or kept_whole.search(block.text):
        return [block]
    first, *others = _NEXT_SIGN.split(mark_raised(block.text))
    notes = [Footnote(block.label, first, block.page)]
    for text in others:
        note = _numbered_note(text, block.page, waiting) or as_footnote(Paragraph(text, block.page))
        if isinstance(note, Footnote):
            notes.append(note)
        else:
            notes[-1].text += f" {text}"
    return [*notes]


def _closing_list(blocks: list[Block]) -> tuple[int, set[str]]:
    """Where the last section's numbered lines start, and their labels. With no other notes, they may be those."""
    labels: dict[int, str] = {}
    for at, block in enumerate(blocks):
        if isinstance(as_footnote(block), Footnote):
            return -1, set()
        if isinstance(block, Heading | Table):
            labels = {}
        elif isinstance(block, Paragraph | ListItem) and (found := _NUMBERED.match(_as_typed(block))):
            labels[at] = found[1]
    return min(labels, default=-1), set(labels.values())


def _as_typed(block: Paragraph | ListItem) -> str:
    return f"{block.number}. {block.text}" if isinstance(block, ListItem) and block.number else block.text


def _comes_before_notes(block: Block) -> bool:
    return isinstance(block, Table | Footnote) or bool(_NOTES.fullmatch(block.text.strip()))


def _lift_notes(table: Table, waiting: set[str]) -> list[Footnote]:
    lifted: list[tuple[int, Footnote]] = []
    for position, row in enumerate(table.rows):
        is_alone = len(set(filter(None, row.cells))) == 1 and not row.is_header
        notes: dict[str, Footnote] = {}
        for index, cell in enumerate(row.cells):
            kept = []
            is_a_list = is_alone and _numbered_note(cell, row.page, waiting)
            for count, text in enumerate((_NEXT_NOTE.sub("\n", cell) if is_a_list else cell).split("\n")):
                note = None
                if is_alone or count:
                    note = _numbered_note(text, row.page, waiting) or as_footnote(Paragraph(text, row.page))
                if isinstance(note, Footnote):
                    notes[text] = note
                else:
                    kept.append(text)
                    waiting.update(MARKER.findall(mark_raised(text)) + _bracketed(text))
            row.cells[index] = "\n".join(kept)
        lifted += [(position, note) for note in notes.values()]
    _tie_to_rows(table, lifted)
    return [note for _, note in lifted]


def _tie_to_rows(table: Table, lifted: list[tuple[int, Footnote]]) -> None:
    """A note inside a row is that row's alone. Where a label is used again, each note is for the rows just above it."""
    uses = Counter(note.label for _, note in lifted)
    starts: dict[str, int] = {}
    for count, (position, note) in enumerate(lifted):
        label, own = note.label, f"row{id(table)}x{count}"
        if _relabel(table.rows[position : position + 1], label, own):
            note.label = own
        elif uses[label] > 1 and _relabel(table.rows[starts.get(label, 0) : position], label, own):
            note.label, starts[label] = own, position


def _relabel(rows: list[Row], label: str, own: str) -> bool:
    """Whether any of them cited it."""

    def typed(found: re.Match[str]) -> str:
        return marker(own) if label in found.groups() else found[0]

    for row in rows:
        row.cells = [
            _outside_markers(typed, mark_raised(cell).replace(marker(label), marker(own))) for cell in row.cells
        ]
    return any(marker(own) in cell for row in rows for cell in row.cells)


def _outside_markers(change: Callable[[re.Match[str]], str], text: str) -> str:
    parts = re.split("(\ufdd0[^\ufdd1]*\ufdd1)", text)
    return "".join(part if index % 2 else _TYPED.sub(change, part) for index, part in enumerate(parts))


def _bracketed(text: str) -> list[str]:
    return [found[1] for found in _BRACKETED.finditer(text) if not _is_counted(found)]


def _is_counted(bracket: re.Match[str]) -> bool:
    """As in "seven (7) days" and "section 12(7)"."""
    return bool(_BEFORE_A_COUNT.search(bracket.string[max(bracket.start() - 30, 0) : bracket.start()]))


def ends_with_number_word(text: str) -> bool:
    return bool(re.search(rf"{_NUMBER_WORD}$", text[-12:], re.IGNORECASE))


def _texts(block: Block) -> list[str]:
    return [cell for row in block.rows for cell in row.cells] if isinstance(block, Table) else [block.text]


def _numbered_note(text: str, page: int | None, waiting: set[str]) -> Footnote | None:
    found = _NUMBERED.match(text)
    return Footnote(found[1], text[found.end() :], page) if found and found[1] in waiting else None


def _lettered_note(block: Paragraph | ListItem, waiting: set[str]) -> Footnote | None:
    """A list's style may show its second item as "b" or "ii"."""
    number = block.number or "" if isinstance(block, ListItem) else ""
    place = slice(int(number) - 1, int(number)) if number.isdigit() else slice(0)
    labels = waiting.intersection([number, ascii_lowercase[place], ascii_uppercase[place], *_ROMAN[place]])
    return Footnote(min(labels), block.text, block.page) if labels else None


def plain(text: str) -> str:
    """The text without markers, on one line."""
    unmarked = MARKER.sub(_gap, _INVISIBLE.sub("", mark_raised(text)))
    return _SPACE_BEFORE_STOP.sub("", " ".join(unmarked.split()))


def _gap(found: re.Match[str]) -> str:
    return " " if found.string[found.end() : found.end() + 1].isalnum() else ""


def mark_raised(text: str) -> str:
    def mark(found: re.Match[str]) -> str:
        is_unit = re.search(r"(?:\b|\d)(?:[ck]?m|ft)$", text[max(found.start() - 3, 0) : found.start()])
        return found[0] if is_unit else marker(found[1].translate(_RAISED_DIGITS))

    return _RAISED.sub(mark, text)


@dataclass(frozen=True, slots=True)
class _Defined:
    position: int
    note: Footnote


class Footnotes:
    """The footnotes of one stream of blocks. Labels may start again on each page or under each table."""

    def __init__(self, blocks: list[Block]) -> None:
        self._by_label: dict[str, list[_Defined]] = defaultdict(list)
        self.cited: set[int] = set()
        self.texts: dict[int, str] = {}
        """Like `cited`, by position in the stream."""
        self._raised = {label for block in blocks for text in _texts(block) for label in MARKER.findall(text)}
        for position, block in enumerate(blocks):
            if isinstance(block, Footnote):
                self._by_label[block.label].append(_Defined(position, block))
                self.texts[position] = plain(block.text)

    def mark(self, text: str) -> str:
        """Typed signs such as * and [1] become markers, but only where such a footnote exists."""

        def mark_known(found: re.Match[str]) -> str:
            label = next(label for label in found.groups() if label)
            is_a_count = found[0].endswith(")") and (label in self._raised or _is_counted(found))
            return marker(label) if label in self._by_label and not is_a_count else found[0]

        text = mark_raised(text)
        return _outside_markers(mark_known, text) if self._by_label else text

    def cited_by(self, text: str, position: int, page: int | None) -> list[str]:
        """For each marker, the next footnote of that label; or else the last, or one earlier on the same page."""
        notes = []
        for label in MARKER.findall(text):
            if defined := self._by_label.get(label):
                after = bisect_left(defined, position, key=lambda entry: entry.position)
                nearest = defined[max(after - 1, 0) : after + 1][::-1]
                chosen = next((entry for entry in nearest if entry.note.page == page), nearest[0])
                is_far = page and chosen.note.page and abs(chosen.note.page - page) > 1
                if is_far and len(defined) > 1 and not label.isalnum():
                    continue  # each page has its own asterisk
                self.cited.add(chosen.position)
                notes.append(self.texts[chosen.position])
        return notes
