"""Word documents as they would print with every tracked change accepted."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, islice, pairwise

import docx
from docx.oxml import parse_xml

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.addresses import addresses_in
from counterfoil.knowledge.formats.blocks import (
    PICTURE,
    STRUCK,
    Block,
    Content,
    Footnote,
    Heading,
    ListItem,
    Paragraph,
    Row,
    Table,
    cell_text,
    marker,
)
from counterfoil.knowledge.formats.boxes import in_a_box
from counterfoil.knowledge.formats.footnotes import plain
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.omissions import maybe_covered, unread_pictures, unseen_text
from counterfoil.knowledge.formats.shapes import FALLBACK, Element
from counterfoil.knowledge.formats.stacks import unstacked
from counterfoil.knowledge.formats.symbols import CROSS, as_drawn, described_sign, named_sign
from counterfoil.knowledge.formats.tables import mark_indented, names_columns, with_its_bullet
from counterfoil.knowledge.formats.text import unbroken
from counterfoil.knowledge.formats.word_layout import covered_paragraphs
from counterfoil.knowledge.formats.word_numbering import Numbering, W, attribute, setting
from counterfoil.knowledge.formats.wording import (
    CLAUSE_NUMBER,
    STAFF_MARKER,
    as_list_item,
    carries_on,
    ends_with_whole_amount,
    is_finished,
    is_value,
    looks_like_heading,
    raised,
    whole_lines,
)

_UNPRINTED = {f"{W}del", f"{W}moveFrom", f"{W}txbxContent"}
_CHARACTERS = {f"{W}tab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_PLACING = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
_BETWEEN_COLUMNS = regex(r"(?:\t| ?\.{4,} ?)+")
_INDENT = regex(r"^ {2,}(?=[^\W\d])")
_INCH = 914_400
_BOLD_LEVEL = 200
_SAMPLE = 300  # paragraphs


@dataclass(frozen=True, slots=True)
class _Run:
    text: str
    is_bold: bool
    half_points: int


def read_word(data: bytes, limits: Limits) -> Content:
    _check_size(data, limits)
    document = docx.Document(io.BytesIO(data))
    relations = [relation for relation in document.part.rels.values() if not relation.is_external]
    parts = {relation.reltype.rpartition("/")[2]: relation.target_part for relation in relations}
    numbering = Numbering(parse_xml(parts["numbering"].blob) if "numbering" in parts else None)
    backdrops = document.element.xpath("w:background | .//wp:anchor[@behindDoc='1']")
    has_header_art = any(
        b'behindDoc="1"' in link.target_part.blob for link in relations if link.reltype.endswith("/header")
    )
    reader = _Reader(
        document.element.body, document.styles.element, numbering, is_on_white=not backdrops and not has_header_art
    )
    content = Content(unbroken(reader.blocks(document.element.body)))
    content.running_heads = [
        "".join(text.text or "" for text in paragraph.iter(f"{W}t"))
        for link in relations
        if link.reltype.endswith(("/header", "/footer"))
        for paragraph in parse_xml(link.target_part.blob).iter(f"{W}p")
    ]
    for kind in ("footnote", "endnote"):
        for note in parse_xml(parts[f"{kind}s"].blob) if f"{kind}s" in parts else ():
            text = cell_text(reader.blocks(note))
            content.blocks += [Footnote(f"{kind}{note.get(f'{W}id')}", text)] if text else []
    if next(document.element.body.iter(f"{W}ins", f"{W}del"), None) is not None:
        content.warnings.append("It has tracked changes, which were read as if accepted.")
    content.warnings += unseen_text(reader.unseen) + maybe_covered(reader.covered) + unread_pictures(reader.pictures)
    return content


def _check_size(data: bytes, limits: Limits) -> None:
    """On the bare XML, which is many times quicker than reading it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in (name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name)):
            text = archive.read(name)
            limits.check_cells(text.count(b"</w:tc>"))
            steps = (-1 if closes else 1 for closes in re.findall(rb"<(/?)w:(?:tbl|sdt|txbxContent)[ >]", text))
            limits.check_nesting(max(accumulate(steps), default=0))


class _Reader:
    def __init__(self, body: Element, styles: Element, numbering: Numbering, *, is_on_white: bool) -> None:
        self.unseen: list[str] = []
        self.pictures: list[str] = []
        self.covered: list[str] = []
        """The heading above each paragraph that a filled shape may cover."""
        self._heading = ""
        self._is_on_white = is_on_white
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self._numbering = numbering
        defaults = [
            *styles.iterfind(f"{W}style[@{W}default][@{W}type='paragraph']"),
            *styles.iterfind(f"{W}docDefaults/*"),
        ]
        sizes = Counter[str | None]()
        for paragraph in islice(body.iter(f"{W}p"), _SAMPLE):
            chain = self._with_styles(paragraph, "pPr/pStyle")[1:]
            for run in paragraph.iter(f"{W}r"):
                sizes[setting([run, *chain], "rPr/sz")] += len(run.findtext(f"{W}t") or "")
        self._usual_size = float(max(sizes, key=sizes.__getitem__, default=None) or 22)
        self._under_shapes = covered_paragraphs(body, lambda one: self._with_styles(one, "pPr/pStyle") + defaults)

    def blocks(self, parent: Element) -> Iterator[Block]:
        tabbed: list[Paragraph] = []
        for block, following in pairwise([*self._each_block(parent), None]):
            assert block
            if isinstance(block, Paragraph) and (_is_in_columns(block.text) or _is_a_label(block, tabbed, following)):
                tabbed += [replace(block, text=line) for line in _tabbed_lines(block.text)]
            else:
                yield from [*_tabbed_table(tabbed), block]
                tabbed = []
        yield from _tabbed_table(tabbed)

    def _each_block(self, parent: Element) -> Iterator[Block]:
        for is_boxed, children in groupby(parent, key=self._is_boxed):
            blocks = self._blocks_of(children)
            yield from in_a_box(list(blocks)) if is_boxed else blocks

    def _is_boxed(self, child: Element) -> bool:
        chain = self._with_styles(child, "pPr/pStyle")
        is_shaded = attribute(chain, "pPr/shd", "fill").upper() not in ("", "AUTO", "FFFFFF")
        return is_shaded or setting(chain, "pPr/pBdr/left") not in (None, "nil", "none")

    def _blocks_of(self, children: Iterator[Element]) -> Iterator[Block]:
        for child in children:
            if child.tag == f"{W}p":
                for block in self._paragraph(child):
                    self._heading = plain(block.text) if isinstance(block, Heading) else self._heading
                    yield block
                for box in child.iter(f"{W}txbxContent"):
                    if next(box.iterancestors(FALLBACK), None) is None:
                        yield from in_a_box(list(self.blocks(box)))
            elif child.tag == f"{W}tbl":
                yield from self._table(child)
            elif child.tag in (f"{W}sdt", f"{W}sdtContent", f"{W}customXml", f"{W}ins"):
                yield from self._each_block(child)

    def _with_styles(self, element: Element, path: str) -> list[Element]:
        """The element, then the styles that it inherits from."""
        chain, name = [element], setting([element], path)
        while name in self._styles and self._styles[name] not in chain:
            chain.append(self._styles[name])
            name = setting(chain[-1:], "basedOn")
        return chain

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        chain = self._with_styles(paragraph, "pPr/pStyle")
        runs = _with_small_cents(list(self._runs(paragraph, chain[1:])))
        text = "".join(run.text for run in runs).rstrip()
        style = (setting(chain, "name") or "").lower()
        if not text.strip() or style.startswith("toc"):
            return
        depth = int(setting(chain, "pPr/numPr/ilvl") or 0)
        label = self._numbering.next_label(setting(chain, "pPr/numPr/numId"), depth)
        outline = int(setting(chain, "pPr/outlineLvl") or 9)
        # A bare heading stays, or what follows would hang under the one before. A lost item still uses up its number.
        is_needed = STAFF_MARKER.search(text) or (outline < 9 and not re.search(r"\d", text))
        if paragraph in self._under_shapes and not is_needed:
            self.covered.append(self._heading)
            return
        numbered = f"{label} {text.strip()}" if label else text
        printed = [run for run in runs if run.text.strip(" :\t")]
        if style == "title" or (outline < 9 and len(text) <= 150 and not text.endswith(".")):
            yield Heading(numbered, 0 if style == "title" else outline + 1)
        elif label != "" and all(map(self._stands_out, printed)) and looks_like_heading(text):
            size = max((run.half_points for run in printed), default=0)
            yield Heading(
                numbered,
                _BOLD_LEVEL - size + depth,
                is_inferred=True,
                is_only_bold=size <= self._usual_size and not label,
            )
        elif label is None or ("." in label.rstrip(".") and CLAUSE_NUMBER.match(numbered)):
            entries = _entries(re.sub(r"^([\d.]+\.\d*)\t(?=[^\t]*$)", r"\1 ", numbered))
            yield from (replace(one, indent=_left(chain)) if isinstance(one, Paragraph) else one for one in entries)
        else:
            is_crossed = self._numbering.bullet(setting(chain, "pPr/numPr/numId"), depth) == CROSS
            text = f"{CROSS} {text}" if is_crossed else text
            yield ListItem(text, depth, label.strip("().") or None)

    def _stands_out(self, run: _Run) -> bool:
        return run.is_bold or run.half_points >= 1.25 * self._usual_size

    def _runs(self, parent: Element, styles: list[Element]) -> Iterator[_Run]:
        for child in parent:
            if child.tag != f"{W}r":
                yield from self._runs(child, styles) if child.tag not in _UNPRINTED else ()
                continue
            chain = self._with_styles(child, "rPr/rStyle") + styles
            if _is_struck(chain):
                # Its tabs still part the columns.
                yield _Run("\t" * len(child.findall(f"{W}tab")), is_bold=False, half_points=0)
                continue
            text = "".join(_characters(part, attribute(chain, "rPr/rFonts", "ascii")) for part in child)
            is_unseen = _is_on(chain, "rPr/vanish") or self._is_invisible(chain)
            if is_unseen and not STAFF_MARKER.fullmatch(text.strip()):
                self.unseen.append(text)
                continue
            is_lifted = re.match(r"[1-9]", setting(chain, "rPr/position") or "")
            text = raised(text) if is_lifted or setting(chain, "rPr/vertAlign") == "superscript" else text
            text += self._pictures(child)
            for kind in ("footnote", "endnote"):
                text += "".join(marker(kind + note.get(f"{W}id")) for note in child.findall(f"{W}{kind}Reference"))
            yield _Run(text, _is_on(chain, "rPr/b"), int(float(setting(chain, "rPr/sz") or 22)))

    def _is_invisible(self, chain: list[Element]) -> bool:
        """In the colour of what lies behind it, where that is known for sure."""
        ink, run = (setting(chain, "rPr/color") or "auto").upper(), chain[0]
        if ink == "AUTO" or setting(chain, "rPr/highlight") not in (None, "none"):
            return False
        paragraphs = [self._with_styles(paragraph, "pPr/pStyle") for paragraph in run.iterancestors(f"{W}p")]
        fills = [attribute(chain, "rPr/shd", "fill"), *(attribute(own, "pPr/shd", "fill") for own in paragraphs[:1])]
        fills += [attribute([cell], "tcPr/shd", "fill") for cell in run.iterancestors(f"{W}tc")]
        if paper := next((fill for fill in fills if fill not in ("", "auto")), None):
            return ink == paper.upper()
        tables = [
            own for table in run.iterancestors(f"{W}tbl") for own in self._with_styles(table, "tblPr/tblStyle")[1:]
        ]
        tables += [part for table in run.iterancestors(f"{W}tbl") for part in table.findall(f"{W}tblPr")]
        is_shaded = any(next(own.iter(f"{W}shd"), None) is not None for own in tables)
        return ink == "FFFFFF" and self._is_on_white and not is_shaded and len(paragraphs) == 1

    def _pictures(self, run: Element) -> str:
        """A small picture in a table says what its description does. Others are noted as unread."""
        text = ""
        for picture in run.iterfind(f"{W}drawing/*"):
            about, extent = picture.find(f"{_PLACING}docPr"), picture.find(f"{_PLACING}extent")
            if about is None or extent is None or next(picture.iter("{*}blip", "{*}chart"), None) is None:
                continue
            is_small, is_a_cell = int(extent.get("cx", 0)) < _INCH, next(run.iterancestors(f"{W}tc"), None) is not None
            names = " ".join(part.get("name", "") for part in picture.iter("{*}cNvPr", "{*}docPr"))
            if is_small and is_a_cell and (sign := described_sign(about.get("descr", "")) or named_sign(names)):
                text += sign
            elif is_a_cell or not is_small:
                self.pictures.append(f'"{about.get("name")}"')
                text += PICTURE if is_small else ""
        self.pictures += ["an embedded object" for _ in run.iterfind(f"{W}object")]
        return text

    def _table(self, table: Element) -> Iterator[Block]:
        rows: list[Row] = []
        indents: list[float] = []
        is_a_box = len(_children(table, "tc")) == 1 and len(_children(table, "tr")) == 1
        for row in _children(table, "tr"):
            if _is_on([row], "trPr/del"):
                continue
            cells = [""] * int(setting([row], "trPr/gridBefore") or 0)
            contents = [list(self.blocks(cell)) for cell in _children(row, "tc")]
            is_a_band = is_a_box and [*map(type, contents[0])] == [Heading]
            if is_a_band or (is_a_box and contents[0][1:] and not STAFF_MARKER.search(cell_text(contents[0]))):
                yield from in_a_box(contents[0])
                return
            is_bold = all(isinstance(block, Heading) for blocks in contents for block in blocks)
            for cell, blocks in zip(_children(row, "tc"), contents, strict=True):
                text = cell_text(blocks) or STRUCK * any(_is_struck([run]) for run in cell.iter(f"{W}r"))
                text = text if cells else with_its_bullet(text, "".join(run.text or "" for run in cell.iter(f"{W}t")))
                if rows and setting([cell], "tcPr/vMerge") in ("", "continue"):
                    text = "".join(rows[-1].cells[len(cells) : len(cells) + 1])
                cells += [text] * min(int(setting([cell], "tcPr/gridSpan") or 1), 64)
            at_top = all(above.is_header for above in rows)
            is_header = _is_on([row], "trPr/tblHeader") or (
                is_bold and at_top and (names_columns(cells) or not cells[1:])
            )
            last = [line for cell in _children(row, "tc")[-1:] for line in _children(cell, "p")]
            typed = [text for line in last for text in line.text.split("\n")]
            rows += unstacked(Row(cells, is_header=is_header), [*map(_line_by_line, contents)], typed)
            indents += [_indent(contents[0][0] if contents and contents[0] else None)] * (len(rows) - len(indents))
        mark_indented(rows, indents)
        yield Table(rows)


def _line_by_line(blocks: list[Block]) -> list[Block]:
    lines: list[Block] = []
    for block in blocks:
        if isinstance(block, Paragraph):
            texts = whole_lines([*map(str.strip, block.text.split("\n"))])
            lines += [as_list_item(text) or replace(block, text=text) for text in texts]
        else:
            lines.append(block)
    return lines


def _children(parent: Element, name: str) -> list[Element]:
    """Content controls may wrap rows and cells."""
    return [child for child in parent.iter(W + name) if next(child.iterancestors(parent.tag)) is parent]


def _with_small_cents(runs: list[_Run]) -> list[_Run]:
    """Cents count as raised if they are only smaller."""
    for index, (before, run) in enumerate(pairwise(runs), 1):
        is_small = run.half_points < 0.87 * before.half_points and re.fullmatch(r"\d\d", run.text)
        if is_small and ends_with_whole_amount("".join(earlier.text for earlier in runs[:index])):
            runs[index] = replace(run, text=raised(run.text))
    return runs


def _entries(text: str) -> list[Block]:
    """Line breaks may set several prices, one under another, in a single paragraph."""
    lines = [line.strip(" ") for line in text.split("\n")]
    are_prices = len(lines) > 1 and "\t" not in text and sum(map(is_value, lines)) > 1 and not STAFF_MARKER.search(text)
    return [as_list_item(part) or Paragraph(part) for part in (whole_lines(lines) if are_prices else [text])]


def _characters(part: Element, font: str) -> str:
    if part.tag == f"{W}sym":
        return as_drawn(chr(int(part.get(f"{W}char", "20"), 16)), part.get(f"{W}font", ""))
    return as_drawn(part.text or "", font) if part.tag == f"{W}t" else _CHARACTERS.get(part.tag, "")


def _left(chain: list[Element]) -> int:
    """Where its first line starts, in tenths of an inch, so that a slip of the ruler is no indent."""
    left, start, first, hanging = (
        int(value) if (value := attribute(chain, "pPr/ind", name)).lstrip("-").isdecimal() else 0
        for name in ("left", "start", "firstLine", "hanging")
    )
    return round(((left or start) + first - hanging) / 144)


def _is_struck(chain: list[Element]) -> bool:
    return _is_on(chain, "rPr/strike") or _is_on(chain, "rPr/dstrike")


def _is_on(chain: list[Element], path: str) -> bool:
    return setting(chain, path) not in (None, "0", "false", "off")


def _is_in_columns(text: str) -> bool:
    return "\t" in text.strip() or ("...." in text and not STAFF_MARKER.search(text))


def _indent(line: Block | None) -> float:
    return line.indent + bool(_INDENT.match(line.text)) if isinstance(line, Paragraph) else 0


def _is_a_label(line: Paragraph, above: list[Paragraph], row: Block | None) -> bool:
    """It leads in to an indented row, or is part of the label of the row beside it."""
    if not looks_like_heading(line.text):
        return False
    if isinstance(row, Paragraph) and _is_in_columns(row.text) and _indent(row) > _indent(line):
        return True
    opens = isinstance(row, Paragraph) and _is_in_columns(row.text) and carries_on(row.text)
    return (opens or (bool(above) and carries_on(line.text.strip()))) and not STAFF_MARKER.search(line.text)


def _tabbed_lines(text: str) -> list[str]:
    """A paragraph with one priced line is one row, however its label is broken."""
    lines = text.split("\n")
    rows = [_BETWEEN_COLUMNS.split(line.strip()) for line in lines]
    priced = [cells for cells in rows if cells[1:]]
    if len(priced) != 1 or not lines[1:] or not is_value(priced[0][-1]) or STAFF_MARKER.search(text):
        return lines
    if any(is_finished(cells[0]) or as_list_item(cells[0]) for cells in rows) or any(
        line[:1] == "\t" for line in lines
    ):
        return lines
    return ["\t".join([" ".join(cells[0] for cells in rows), *priced[0][1:]])]


def _tabbed_table(lines: list[Paragraph]) -> Iterator[Block]:
    rows = [Row(_BETWEEN_COLUMNS.split(line.text.lstrip(" "))) for line in lines]
    if any(is_value(cell) for row in rows for cell in row.cells[1:]):
        mark_indented(rows, [*map(_indent, lines)])
        yield Table(rows)
    elif places := addresses_in(Table(rows)):
        yield from places
    else:
        yield from (Paragraph(" ".join(row.cells)) for row in rows)
