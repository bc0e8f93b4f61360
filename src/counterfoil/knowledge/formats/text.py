"""Plain text, which is often hard-wrapped, and often what is left of a PDF."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from counterfoil.base.patterns import regex
from counterfoil.base.text_files import decode
from counterfoil.knowledge.formats.blocks import STRUCK, Block, Content, Heading, ListItem, Paragraph, Row, Table
from counterfoil.knowledge.formats.boxes import in_a_box
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.symbols import with_usual_signs
from counterfoil.knowledge.formats.wording import (
    CLAUSE_NUMBER,
    ITEM_START,
    STAFF_MARKER,
    WRAPPED_LINE,
    carries_on,
    is_cut,
    is_finished,
    is_question,
    is_unfinished,
    is_value,
    join_lines,
    opens_with_value,
)

_UNDERLINE = regex(r"\s*[-=_*~+|][-=_*~+|: ]{2,}")
_CELL_GAP = regex(r"(?<!\s)\s*(?:\t|\||\.{4,}|(?:\. ){3,})[\s.]*|(?<!\.) {2,}| {3,}")
_CONTENTS_LINE = regex(r"\.{4} ?[0-9]{1,3}$")
_DIVISION = regex(
    r"(?:(?P<major>part|title|titre|chapter|chapitre|schedule|annexe?)|section|article) [\dIVX]+\b", re.IGNORECASE
)
_NOTE_START = regex(r"[*†‡¹²³⁴-⁹]|\[\^?\d+\]|[QA]\d*[:.] ")
_STAR_BULLET = regex(r"^(\s*)\* (?=\S)")
_STRUCK = regex(r"(?<!~)~~(?=[^\s~])[^~\n]+(?<=\S)~~(?!~)")
_LONGEST_HEADING = 90


def read_text(data: bytes, limits: Limits) -> Content:
    text = _STRUCK.sub(STRUCK, with_usual_signs(decode(data)).replace("\u00a0", " "))
    limits.check_cells(len(re.findall(r"\S(?:\t| ?\||  )", text)))
    return Content(text_blocks(text))


def is_double_spaced(text: str) -> bool:
    """Converters put a blank line after every printed line, so that most "paragraphs" break off mid-sentence."""
    parts = [part.strip() for part in text[:100_000].split("\n\n") if part.strip()]
    broken = sum("\n" not in one and not is_finished(one) and other[0].islower() for one, other in pairwise(parts))
    return broken >= max(2, 0.2 * len(parts))


def text_blocks(text: str) -> list[Block]:
    if is_double_spaced(text):
        text = text.replace("\n\n", "\n")
    lines = _without_page_marks([line.rstrip() for line in text.replace("\f", "\n").split("\n")])
    if sum(bool(_STAR_BULLET.match(line)) for line in lines) > 1:
        lines = [_STAR_BULLET.sub(r"\1• ", line) for line in lines]
    widths = sorted(len(line) for line in lines if line) or [0]
    full = min(0.75 * widths[len(widths) * 9 // 10], 60)
    stanzas = (list(stanza) for filled, stanza in groupby(lines, key=bool) if filled)
    return unbroken(block for stanza in stanzas for block in _stanza(stanza, full))


def unbroken(blocks: Iterable[Block], longest_label: int = 0) -> list[Block]:
    """Joins the halves of each sentence that a blank line broke. A label of so few words, like "Sign in", is whole."""
    blocks, joined = list(blocks), list[Block]()
    is_wrapped = is_double_spaced("\n\n".join(block.text for block in blocks if isinstance(block, Paragraph)))
    for block in blocks:
        last = joined[-1] if joined else None
        rest = block.text if isinstance(block, Paragraph) else ""
        if (
            rest
            and isinstance(last, Paragraph | ListItem)
            and (_is_broken(last.text[-20:], rest) or (is_wrapped and _fills_its_line(last.text, rest)))
            and len(last.text.split(maxsplit=longest_label)) > longest_label
        ):
            last.text = join_lines([last.text, rest])
        else:
            joined.append(block)
    return joined


def _is_broken(end: str, start: str) -> bool:
    is_open = end[-1:].islower() and is_unfinished(" ".join(end.split()[-2:]))
    is_a_count = start[0].isdigit() and not (CLAUSE_NUMBER.match(start) or ITEM_START.match(start))
    hangs = is_open and (start[0].isalpha() or is_a_count or opens_with_value(start))
    return hangs or (start[0].islower() and carries_on(start) and not is_finished(end))


def _fills_its_line(above: str, line: str) -> bool:
    """Where every printed line is a paragraph, a long one with no full stop goes on, though a capital follows."""
    starts_afresh = ITEM_START.match(line) or CLAUSE_NUMBER.match(line) or _NOTE_START.match(line)
    return len(above) >= WRAPPED_LINE and not (is_finished(above) or starts_afresh or _is_entry(above, line))


def _without_page_marks(lines: list[str]) -> list[str]:
    """Drops a table of contents, and lone numbers that count up through the text."""
    lone = [(index, int(line)) for index, line in enumerate(lines) if re.fullmatch(r"\s*[0-9]{1,3}", line)]
    steps = [pair for pair in pairwise(lone) if pair[1][1] == pair[0][1] + 1 and pair[1][0] - pair[0][0] > 5]
    dropped = {index for step in steps for index, _ in step} if len(steps) > 1 else set()
    entries = [index for index, line in enumerate(lines) if _CONTENTS_LINE.search(line[-10:])]
    pages = [int(lines[index].rpartition(".")[2]) for index in entries]
    if dropped and sum(one <= other for one, other in pairwise(pages)) >= max(4, 0.8 * len(pages)):
        dropped.update(entries)
    return [line for index, line in enumerate(lines) if index not in dropped]


def _stanza(lines: list[str], full: float) -> Iterator[Block]:
    if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]) and len(_cells(lines[0])) == 1:
        yield Heading(lines[0].strip(), 1 if "=" in lines[1] else 3)
        lines = lines[2:]
    lines = [line for line in lines if not _UNDERLINE.fullmatch(line)]
    if lines and all(line.strip()[0] == line[-1] == "|" and line.count("|") == 2 for line in lines):
        inside = "\n".join(line.strip().strip("|").removeprefix(" ") for line in lines)
        yield from in_a_box(text_blocks(inside))
        return
    lines = _with_labels_whole(lines)
    strays = _strays(lines)
    for is_split, run in groupby(lines, key=lambda line: len(_cells(line)) > 1 or line in strays):
        part = list(run)
        if is_split and (len(part) > 1 or any(map(is_value, _cells(part[0])[1:]))):
            yield _table(part, strays)
        else:
            yield from (_block(paragraph) for paragraph in _paragraphs(part, full))


def _with_labels_whole(lines: list[str]) -> list[str]:
    whole = lines[:1]
    for line, below in pairwise([*lines[1:], ""]):
        if not (len(whole[-1]) < 2 * _LONGEST_HEADING and _is_the_rest(whole[-1], line, below)):
            whole.append(line)
            continue
        (first, *values), (rest, *others) = _cells(whole[-1]), _cells(line)
        whole[-1] = "\t".join([join_lines([first, rest]), *values, *others])
    return whole


def _is_the_rest(above: str, line: str, below: str) -> bool:
    """The rest of a label opens with a small letter, or hangs under its priced line."""
    goes_on = carries_on(line.strip())
    hangs = _indent(line) > max(_indent(above), _indent(below)) and not ITEM_START.match(line.strip())
    if not (goes_on or hangs) or not _CELL_GAP.search(f"{above.strip()} {line.strip()}"):
        return False
    label, *values = _cells(above)
    if is_finished(label) or _indent(line) >= _indent(above) + len(label) or STAFF_MARKER.search(above + line):
        return False
    if values:
        return _is_priced(above) and not (_cells(line)[1:] or is_finished(line) or is_value(line))
    return goes_on and _is_priced(line) and not (_is_priced(below) and carries_on(below.strip()))


def _strays(lines: list[str]) -> set[str]:
    """A name between two priced lines, where neither a blank line, an indent nor capitals make it a heading."""
    strays: set[str] = set()
    for above, line, below in zip(lines, lines[1:], lines[2:], strict=False) if lines and _cells(lines[0])[1:] else ():
        is_level = _indent(above) == _indent(line) == _indent(below)
        if is_level and not _cells(line)[1:] and _is_priced(above) and _is_priced(below):
            is_a_heading = line.isupper() or STAFF_MARKER.search(line) or CLAUSE_NUMBER.match(line.strip())
            strays |= set() if is_a_heading or is_finished(line) or is_value(line) else {line}
    return strays


def _is_priced(line: str) -> bool:
    return any(map(opens_with_value, _cells(line)[1:]))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _cells(line: str) -> list[str]:
    line = line.strip(" |")
    start = ITEM_START.match(line) or CLAUSE_NUMBER.match(line)
    lead = " ".join(start[0].split()) + " " if start else ""
    first, *others = _CELL_GAP.split(line[start.end() if start else 0 :])
    return [lead + first, *others]


def _table(lines: list[str], strays: set[str]) -> Table:
    """A row with a gap in it is dealt into the fullest row's columns by where its cells stand."""

    def placed(line: str) -> Iterator[tuple[float, str]]:
        end = 0
        for cell in _cells(line):
            end = max(line.find(cell, end), end) + len(cell)
            yield end - len(cell) / 2, cell

    columns = [middle for middle, _ in placed(max(lines, key=lambda line: len(_cells(line))))]
    rows = []
    for line in lines:
        cells = _cells(line)
        if len(cells) < len(columns) and "\t" not in line and line not in strays:
            cells = [""] * len(columns)
            for middle, cell in placed(line):
                nearest = min((abs(column - middle), index) for index, column in enumerate(columns))[1]
                cells[nearest] = f"{cells[nearest]} {cell}".strip()
        rows.append(Row(cells, is_stray=line in strays))
    return Table(rows)


def _paragraphs(lines: list[str], full: float) -> list[list[str]]:
    paragraphs = [lines[:1]]
    for above, line in pairwise(lines):
        text = line.strip()
        is_numbered = (CLAUSE_NUMBER.match(text) or _DIVISION.match(text)) and not is_unfinished(above)
        if text.startswith("(") and is_cut(above, text):
            paragraphs[-1].append(line)
        elif ITEM_START.match(text) or _NOTE_START.match(text) or is_numbered or is_question(above):
            paragraphs.append([line])
        elif carries_on(text) or is_unfinished(above) or (full <= len(above) <= 130 and not _is_entry(above, text)):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _is_entry(above: str, line: str) -> bool:
    """Lines such as "Stop payment: $30" stand alone, and a heading in capitals ends where the capitals do."""
    return (": " in above and ": " in line and is_value(above) and is_value(line)) or above.isupper() > line.isupper()


def _block(lines: list[str]) -> Block:
    text = join_lines([line.strip() for line in lines])
    item, division = ITEM_START.match(text), _DIVISION.match(text)
    is_short = len(text) <= _LONGEST_HEADING * (2 if division else 1) and (len(lines) == 1 or division)
    is_label = is_short and not (is_finished(text) or is_unfinished(text) or is_value(text) or _NOTE_START.match(text))
    if is_label and division:
        return Heading(text, 2 if division["major"] else 4, is_inferred=True)
    if is_label and (number := CLAUSE_NUMBER.match(text)) and (not item or len(text.split()) <= 6):
        return Heading(text, 5 + number[1].count("."), is_inferred=True)
    if item:
        return ListItem(text[item.end() :], _indent(lines[0]) // 2, item["number"] or item["dotted"])
    if is_label and text[0].isupper() and ": " not in text and len(text.split()) <= 8:
        return Heading(text, 3 if text.isupper() else 9, is_inferred=True)
    return Paragraph(text)
