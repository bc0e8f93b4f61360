"""Blocks become clauses, in the same way whatever the format."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.addresses import with_addresses_whole
from counterfoil.knowledge.formats.blocks import Answer, Block, Edge, Footnote, Heading, ListItem, Paragraph, Table
from counterfoil.knowledge.formats.boxes import with_boxes_placed
from counterfoil.knowledge.formats.figures import drop_struck_rows, restore_cents, rewrite, with_labels
from counterfoil.knowledge.formats.footnotes import Footnotes, plain, with_footnotes
from counterfoil.knowledge.formats.links import links_in
from counterfoil.knowledge.formats.lists import are_separate_prices, families, joined_number, leads_in, run_together
from counterfoil.knowledge.formats.parsed import ClauseKind, Link, ParsedClause, ParsedHeading
from counterfoil.knowledge.formats.sentences import PIECE_LENGTH, split_pieces, split_sentences
from counterfoil.knowledge.formats.symbols import with_usual_signs
from counterfoil.knowledge.formats.tables import Statement, is_band, read_table
from counterfoil.knowledge.formats.wording import (
    CLAUSE_NUMBER,
    STAFF_MARKER,
    carries_on,
    is_finished,
    is_question,
    is_unfinished,
    is_value,
)

_QUESTION_PREFIX = regex(r"Q(?:uestion)?\s?\d*\s?[:.)]\s*")
_ANSWER_PREFIX = regex(r"^A(?:ns|nswer)?\s?\d*\s?[:.]\s+")
_RUN_IN_HEADING = regex(r"(?!Note|Important|Example|Please)((?:[^\s.:]+ ){0,6}[^\s.:]{4,}) ?: (?=[A-Z$£€\d])")
_QUESTION_LEVEL = 999


@dataclass(frozen=True, slots=True)
class _Section:
    level: int
    text: str
    notes: tuple[str, ...]
    staff_only: bool


def make_clauses(
    blocks: Iterable[Block], links: Mapping[str, Link] | None = None
) -> tuple[list[ParsedClause], list[ParsedHeading]]:
    found = with_boxes_placed(list(blocks))
    rewrite(found, with_usual_signs)
    drop_struck_rows(found)
    found = with_footnotes(found, kept_whole=STAFF_MARKER)
    restore_cents(found)
    writer = _Writer(with_labels(with_addresses_whole(found)), links or {})
    return writer.write(), writer.outline


class _Writer:
    def __init__(self, blocks: list[Block], links: Mapping[str, Link]) -> None:
        self._blocks = blocks
        self._links = links
        self._marked_notes = {plain(block.text): block.text for block in blocks if isinstance(block, Footnote)}
        self._footnotes = Footnotes(blocks)
        self._sections: list[_Section] = []
        self._around_boxes: list[list[_Section]] = []
        self._clauses: list[ParsedClause] = []
        self._loose_notes: dict[int, list[ParsedClause]] = {}
        self._position = 0
        self._block = 0
        self.outline: list[ParsedHeading] = []

    def write(self) -> list[ParsedClause]:
        while self._position < len(self._blocks):
            self._write_block(self._blocks[self._position])
            self._position += 1
        cited = {id(clause) for at in self._footnotes.cited for clause in self._loose_notes[at]}
        clauses = [clause for clause in self._clauses if id(clause) not in cited]
        internal = self._staff_notes(clauses)
        return [clause if clause.staff_only else _without_notes(clause, internal) for clause in clauses]

    def _staff_notes(self, clauses: list[ParsedClause]) -> set[str]:
        """Those that are marked, and those that a staff section both holds and cites: a public * may match them."""
        held = {self._footnotes.texts[at] for at, own in self._loose_notes.items() if own and own[0].staff_only}
        cited = {note for clause in clauses if clause.staff_only for note in clause.notes}
        return {note for note in held if note in cited or STAFF_MARKER.search(note)}

    def _write_block(self, block: Block) -> None:
        self._block += 1
        match block:
            case Edge(opens=True):
                self._around_boxes.append(list(self._sections))
            case Edge():
                self._sections = self._around_boxes.pop()
            case Heading():
                self._heading(block)
            case Paragraph():
                self._paragraph(block)
            case ListItem():
                self._position -= 1
                self._list("", None, block.page)
            case Table():
                for statement in read_table(block):
                    self._block += 1
                    self._row(statement)
            case Answer():
                self._open(block.question, _QUESTION_LEVEL, block.page)
                self._add(block.text, None, block.page, kind="answer")
                self._sections.pop()
            case Footnote():
                # One that nothing refers to is kept as a clause of its own.
                start = len(self._clauses)
                self._add(block.text, None, block.page)
                self._loose_notes[self._position] = self._clauses[start:]

    def _next(self) -> Block | None:
        return self._blocks[self._position + 1] if self._position + 1 < len(self._blocks) else None

    def _heading(self, heading: Heading) -> None:
        later = (self._blocks[at] for at in range(self._position + 1, len(self._blocks)))
        following = next((block for block in later if not (isinstance(block, Edge) and block.opens)), None)
        is_last = following is None or isinstance(following, Edge)
        is_empty = is_last or (isinstance(following, Heading) and following.level <= heading.level)
        before = self._blocks[self._position - 1] if self._position else None
        starts_answer = isinstance(before, Heading) and is_question(before.text) and before.level == heading.level
        self._open(heading.text, heading.level + (starts_answer and not is_question(heading.text)), heading.page)
        if heading.text or not heading.is_inferred:
            self._add_to_outline(is_inferred=heading.is_inferred)
        if is_empty and _states_a_figure(heading.text.strip()):
            # A fact set in large type, with nothing under it, would otherwise be lost.
            section = self._sections.pop()
            self._add(heading.text, None, heading.page, staff_only=section.staff_only)

    def _open(self, text: str, level: int, page: int | None) -> None:
        while self._sections and self._sections[-1].level >= level:
            self._sections.pop()
        if self._sections and is_question(text) and is_question(self._sections[-1].text):
            self._sections[-1] = replace(self._sections[-1], text="")
        text, markers = STAFF_MARKER.subn("", self._footnotes.mark(text))
        notes = self._footnotes.cited_by(text, self._position, page)
        name = plain(text).rstrip(": ")
        if (prefix := _QUESTION_PREFIX.match(name)) and (is_question(name) or ":" in prefix[0]):
            name = name[prefix.end() :]
        self._sections.append(_Section(level, name, tuple(notes), bool(markers)))

    def _add_to_outline(self, *, is_inferred: bool) -> None:
        path, last = tuple(section.text for section in self._sections), self._sections[-1]
        self.outline.append(ParsedHeading(path, last.level, self._block, is_inferred, last.staff_only))

    def _paragraph(self, paragraph: Paragraph) -> None:
        text, number = paragraph.text.strip(), None
        following = self._next()
        if following and not isinstance(following, Heading) and _introduces(text):
            self._open(text, _QUESTION_LEVEL - (not is_question(text)), paragraph.page)
            self._add_to_outline(is_inferred=True)
            return
        if found := CLAUSE_NUMBER.match(text):
            text, number = text[found.end() :], found[1]
        outer = list(self._sections)
        if len(text) > PIECE_LENGTH and (subject := _RUN_IN_HEADING.match(text)):
            # Its later pieces would not say what they are about.
            self._open(subject[1], _QUESTION_LEVEL + 1, paragraph.page)
        if isinstance(following, ListItem) and leads_in(text, following):
            self._list(text, number, paragraph.page)
        else:
            self._add(text, number, paragraph.page)
        self._sections = outer

    def _list(self, lead_in: str, number: str | None, page: int | None) -> None:
        items = []
        while isinstance(item := self._next(), ListItem):
            items.append(item)
            self._position += 1
        self._items(lead_in, items, number, page)

    def _items(self, lead_in: str, items: list[ListItem], number: str | None, page: int | None) -> None:
        """A short list is one clause, since its items may be joint conditions. In a long one each has the lead-in."""
        *earlier, last = split_sentences(lead_in)
        if last and not is_finished(last) and not is_unfinished(last) and not carries_on(items[0].text):
            last += ":"
        whole = f"{last} {run_together(items)}".strip()
        answers = bool(self._sections) and is_question(self._sections[-1].text)
        if (lead_in or answers) and len(whole) <= PIECE_LENGTH * 1.3 and not are_separate_prices(last, items):
            self._add(" ".join([*earlier, whole]), number, page)
            return
        if earlier:
            self._add(" ".join(earlier), number, page)
        if len(last) > PIECE_LENGTH * 0.7:
            self._add(last, number, page)
            last = ""
        for item, children in families(items):
            own_number = joined_number(number, item.number)
            if children:
                self._items(f"{last} {item.text}".strip(), children, own_number, item.page)
            else:
                self._add(item.text, own_number, item.page, lead_in=last)

    def _row(self, row: Statement) -> None:
        row = replace(row, cells=tuple((self._footnotes.mark(c), self._footnotes.mark(v)) for c, v in row.cells))
        outer = list(self._sections)
        for depth, heading in enumerate(row.headings, _QUESTION_LEVEL + 1):
            self._open(heading, depth, row.page)
        if len(row.cells) == 1:
            for paragraph in row.cells[0][1].split("\n"):
                self._block += 1
                self._add(paragraph, row.number, row.page)
        else:
            cells = tuple((plain(column), plain(STAFF_MARKER.sub("", value))) for column, value in row.cells)
            lead_in = f"{row.label}:" if row.label and not is_question(row.label) else row.label
            self._add(row.values, row.number, row.page, lead_in=lead_in, kind="row", cells=cells)
        self._sections = outer

    def _add(
        self,
        text: str,
        number: str | None,
        page: int | None,
        *,
        lead_in: str = "",
        kind: ClauseKind = "text",
        cells: tuple[tuple[str, str], ...] = (),
        staff_only: bool = False,
    ) -> None:
        headings = tuple({section.text.casefold(): section.text for section in self._sections if section.text}.values())
        if kind == "text" and headings and is_question(headings[-1]):
            kind, text = "answer", _ANSWER_PREFIX.sub("", text)
        if number is None:
            number = next((found[1] for name in headings[::-1] if (found := CLAUSE_NUMBER.match(name))), None)
        marked = bool(STAFF_MARKER.search(f"{lead_in} {text}"))
        staff_only = staff_only or marked or any(section.staff_only for section in self._sections)
        inherited = [note for section in self._sections for note in section.notes]
        for piece in split_pieces(" ".join(self._footnotes.mark(text).split())):
            quote = STAFF_MARKER.sub("", f"{self._footnotes.mark(lead_in)} {piece}")
            notes = tuple(dict.fromkeys(self._footnotes.cited_by(quote, self._position, page) + inherited))
            if any(character.isalnum() for character in plain(quote)):
                links = links_in([quote, *(self._marked_notes.get(note, note) for note in notes)], self._links)
                self._clauses.append(
                    ParsedClause(
                        plain(quote), headings, number, page, kind, self._block, notes, cells, staff_only, links
                    )
                )


def _without_notes(clause: ParsedClause, unwanted: set[str]) -> ParsedClause:
    if unwanted.isdisjoint(clause.notes):
        return clause
    notes = tuple(note for note in clause.notes if note not in unwanted)
    return replace(clause, notes=notes, links=tuple(link for link in clause.links if link.start < len(clause.text)))


def _states_a_figure(heading: str) -> bool:
    words = heading.split()
    is_priced = len(words) > 1 and is_value(heading) and any(map(str.isdigit, heading)) and not is_band(heading)
    return (is_priced and not CLAUSE_NUMBER.match(heading)) or (len(words) > 2 and any(map(str.isdigit, heading[4:])))


def _introduces(text: str) -> bool:
    """A question alone on its line, or a short line that ends in the staff marker, is a heading in all but style."""
    if is_question(text):
        return len(split_sentences(text)) <= 2
    rest, markers = STAFF_MARKER.subn("", text)
    return bool(markers) and len(rest) <= 80 and not rest.endswith(".")
