"""Excel workbooks, with each value as its cell shows it."""

import io
import re
import zipfile
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal

from openpyxl import load_workbook
from openpyxl.cell.cell import Cell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.styles.colors import Color
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.xml.functions import fromstring

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import STRUCK, Content
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.omissions import unread_pictures, unseen_text
from counterfoil.knowledge.formats.shapes import POINT, covered_cells
from counterfoil.knowledge.formats.sheets import AUDIENCE, INDENT, sheet_content
from counterfoil.knowledge.formats.symbols import as_drawn
from counterfoil.knowledge.formats.wording import raised

_POINTS_A_CHARACTER = 5.25
_DEFAULT_NAME = regex(r"(?:sheet|feuil|tabelle|hoja|table) ?\d*", re.IGNORECASE)
_FORMAT_PART = regex(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|'
    r"(?P<digits>General|[#0?][#0?,]*(?:\.[#0?]+)?)|(?P<sign>.)"
)


def read_excel(data: bytes, limits: Limits) -> Content:
    pictures = _look_over(data, limits)
    values = load_workbook(io.BytesIO(data), data_only=True, rich_text=True)
    formulas = load_workbook(io.BytesIO(data))
    content = Content([], warnings=unread_pictures(pictures))
    unseen: list[str] = []
    for sheet in values.worksheets:
        if sheet.sheet_state != "visible":
            content.warnings.append(f'The hidden sheet "{sheet.title}" was left out.')
            continue
        name = "" if _DEFAULT_NAME.fullmatch(sheet.title) else sheet.title
        # An empty name still ends the sections of the sheet before.
        found = sheet_content(_rows(sheet, limits, unseen, _covered(sheet, data)), name or " ")
        content.blocks += found.blocks
        content.running_heads += _running_heads(sheet)
        content.warnings += found.warnings + _uncalculated(sheet, formulas[sheet.title])
    content.warnings += unseen_text(unseen)
    return content


def _look_over(data: bytes, limits: Limits) -> list[str]:
    """Checks the size on the bare XML, which is many times quicker than loading it, and names what is drawn."""
    cells, drawn = 0, []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                text = archive.read(name)
                cells += text.count(b"</c>") + text.count(b":c>")
                limits.check_cells(cells)
                for span in re.findall(rb'mergeCell ref="(\w+:\w+)"', text):
                    size = CellRange(span.decode()).size
                    cells += size["rows"] * size["columns"] - 1
                    limits.check_cells(cells)
            elif re.fullmatch(r"xl/drawings/[^/]+\.xml", name):
                drawn += re.findall(r'cNvPr [^>]*?name=("[^"]*")', archive.read(name).decode(errors="replace"))
    return drawn


def _running_heads(sheet: Worksheet) -> list[str]:
    """Without the codes for type and colour, such as `&B`."""
    heads = (getattr(sheet, pages + end) for pages in ("odd", "even", "first") for end in ("Header", "Footer"))
    parts = (part for head in heads for part in (head.left, head.center, head.right))
    return [re.sub(r"&(?:K.{6}|[A-Z])", "", part.text) for part in parts if part.text]


def _covered(sheet: Worksheet, data: bytes) -> set[tuple[int, int]]:
    """openpyxl drops shapes, so they are read from the file."""

    def height_of(row: int) -> float:
        return float(sheet.row_dimensions[row].height or 15) * POINT

    def width_of(column: int) -> float:
        return float(sheet.column_dimensions[get_column_letter(column)].width) * _POINTS_A_CHARACTER * POINT

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        links = sheet._rels  # type: ignore[attr-defined]
        drawings = [fromstring(archive.read(link.target)) for link in links if link.Type.endswith("/drawing")]
    return {place for drawing in drawings for place in covered_cells(drawing, height_of, width_of)}


def _is_invisible(cell: Cell, sheet: Worksheet) -> bool:
    """In the colour of its fill, or under a format that shows nothing."""
    ink, paper = _colour(cell.font.color), _colour(cell.fill.fgColor) if cell.fill.fill_type == "solid" else None
    is_bare = cell.fill.fill_type is None and not sheet.tables and not sheet.conditional_formatting
    return cell.number_format == ";;;" or (ink is not None and ink == ("FFFFFF" if is_bare else paper))


def _colour(colour: Color | None) -> str | None:
    if colour is None or colour.tint:
        return None
    name = str(colour.value).upper()[-6:] if colour.type == "rgb" else f"{colour.type} {colour.value}"
    return "FFFFFF" if name in ("theme 0", "indexed 1", "indexed 9") else name


def _text(cell: Cell, sheet: Worksheet, unseen: list[str]) -> str:
    """The runs of a cell have fonts of their own."""
    if isinstance(cell.value, CellRichText):
        runs = [part for part in cell.value if isinstance(part, TextBlock) or not cell.font.strike]
        is_white = cell.fill.fill_type is None and not sheet.tables
        blank = [run for run in runs if is_white and isinstance(run, TextBlock) and _colour(run.font.color) == "FFFFFF"]
        unseen.extend(map(str, blank))
        return "".join(_run(run) for run in runs if not any(run is other for other in blank)).strip() or STRUCK * (
            not blank
        )
    text = STRUCK if cell.font.strike else as_drawn(shown(cell.value, cell.number_format), cell.font.name or "")
    if _is_invisible(cell, sheet) and not _says_who_may_see(text):
        unseen.append(text)
        return ""
    return text


def _says_who_may_see(text: str) -> bool:
    return bool(AUDIENCE.fullmatch(text) or re.search("staff|internal", text, re.IGNORECASE))


def _rows(sheet: Worksheet, limits: Limits, unseen: list[str], covered: set[tuple[int, int]]) -> list[list[str]]:
    # iter_rows would make every cell up to the last one that was ever formatted.
    cells = {place: cell for place, cell in sheet._cells.items() if isinstance(cell, Cell) and cell.value is not None}
    texts = {place: text for place, cell in cells.items() if (text := _text(cell, sheet, unseen))}
    unseen += [texts.pop(place) for place in sorted(covered & texts.keys()) if not _says_who_may_see(texts[place])]
    spans = [span for span in sheet.column_dimensions.values() if span.hidden]
    hidden = {column for span in spans for column in range(span.min or 0, (span.max or 0) + 1)}
    # Hiding the column that says who may see a row must not publish the row.
    hidden -= {column for (_, column), text in texts.items() if AUDIENCE.fullmatch(text)}
    rows = sorted({row for (row, _), text in texts.items() if text != STRUCK and not sheet.row_dimensions[row].hidden})
    columns = sorted({column for _, column in texts} - hidden)
    limits.check_cells(len(rows) * len(columns))
    for merged in sheet.merged_cells.ranges:
        texts.update(dict.fromkeys(merged.cells, texts.get((merged.min_row, merged.min_col), "")))
    table = [[texts.get((row, column), "") for column in columns] for row in rows]
    for row, own in zip(rows, table, strict=True):
        if (label := cells.get((row, columns[0]))) and own[0] not in ("", STRUCK, *own[1:]):
            steps = int(label.alignment.indent) + str(label.value).startswith(INDENT)
            own[0] = INDENT * steps + own[0]
        if "\n" in own[-1] and (last := cells.get((row, columns[-1]))) and str(last.value).startswith("\n"):
            own[-1] = f"\n{own[-1]}"  # its prices start level with the second label
    return table


def _uncalculated(values: Worksheet, formulas: Worksheet) -> list[str]:
    pairs = ((cell, values[cell.coordinate]) for cell in formulas._cells.values())
    broken = [
        got.coordinate for cell, got in pairs if got.data_type == "e" or (cell.data_type == "f" and got.value is None)
    ]
    if not broken:
        return []
    return [
        f'In "{values.title}", cells such as {broken[0]} have an error or no saved result. Mend them and save again.'
    ]


def shown(value: object, number_format: str) -> str:
    match value:
        case bool():
            return "Yes" if value else "No"
        case int() | float():
            return _number(Decimal(f"{value:.15g}"), number_format)
        case datetime() if value.time() != time():
            return f"{value.day} {value:%B %Y %H:%M}"
        case date():
            return f"{value.day} {value:%B %Y}"
        case time():
            return f"{value:%H:%M}"
    return str(value).strip()


def _run(part: str | TextBlock) -> str:
    if isinstance(part, str):
        return part
    text = "" if part.font.strike else as_drawn(part.text, part.font.rFont or "")
    return raised(text) if part.font.vertAlign == "superscript" else text


def _number(value: Decimal, number_format: str) -> str:
    sections = number_format.split(";")
    if value == 0 and len(sections) > 2 and re.search(r"[A-Za-z]{3}", sections[2]):
        number_format = sections[2]
    else:
        number_format = sections[0].replace("@", "General")
    parts = list(_FORMAT_PART.finditer(number_format))
    if any(part["sign"] == "%" for part in parts):
        value *= 100
    if sum(bool(part["digits"]) for part in parts) > 1:
        return f"{value.normalize():f}"
    texts = [
        _digits(abs(value), part["digits"]) if part["digits"] else part[part.lastgroup] if part.lastgroup else ""
        for part in parts
    ]
    return ("-" if value < 0 else "") + "".join(texts).strip()


def _digits(value: Decimal, pattern: str) -> str:
    if pattern == "General":
        return f"{value.normalize():f}"
    decimals = pattern.partition(".")[2]
    rounded = value.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP)
    places = max(decimals.count("0"), -int(rounded.normalize().as_tuple().exponent))
    return f"{rounded:{',' if ',' in pattern else ''}.{places}f}"
