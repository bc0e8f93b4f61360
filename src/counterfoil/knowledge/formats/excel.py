"""Excel workbooks, with each value as its cell shows it."""

import io
import re
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.worksheet.worksheet import Worksheet

from counterfoil.base.errors import TooLarge
from counterfoil.knowledge.formats.blocks import Content
from counterfoil.knowledge.formats.limits import Limits
from counterfoil.knowledge.formats.sheets import AUDIENCE, sheet_content
from counterfoil.knowledge.formats.wording import raised

_DEFAULT_NAME = re.compile(r"(?:sheet|feuil|tabelle|hoja|table) ?\d*", re.IGNORECASE)
_FORMAT_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|'
    r"(?P<digits>General|[#0?][#0?,]*(?:\.[#0?]+)?)|(?P<sign>.)"
)


def read_excel(data: bytes, limits: Limits) -> Content:
    values = load_workbook(io.BytesIO(data), data_only=True, rich_text=True)
    formulas = load_workbook(io.BytesIO(data))
    content = Content([])
    for sheet in values.worksheets:
        if sheet.sheet_state != "visible":
            content.warnings.append(f'The hidden sheet "{sheet.title}" was left out.')
            continue
        name = "" if _DEFAULT_NAME.fullmatch(sheet.title) else sheet.title
        # An empty name still ends the sections of the sheet before.
        found = sheet_content(_rows(sheet, limits), name or " ")
        content.blocks += found.blocks
        content.warnings += found.warnings + _uncalculated(sheet, formulas[sheet.title])
    return content


def _rows(sheet: Worksheet, limits: Limits) -> list[list[str]]:
    # iter_rows would make every cell up to the last one that was ever formatted.
    texts = {
        place: shown(cell.value, cell.number_format)
        for place, cell in sheet._cells.items()
        if cell.value is not None and not cell.font.strike
    }
    spans = [span for span in sheet.column_dimensions.values() if span.hidden]
    hidden = {column for span in spans for column in range(span.min or 0, (span.max or 0) + 1)}
    # Hiding the column that says who may see a row must not publish the row.
    hidden -= {column for (_, column), text in texts.items() if AUDIENCE.fullmatch(text)}
    rows = sorted({row for row, _ in texts if not sheet.row_dimensions[row].hidden})
    columns = sorted({column for _, column in texts} - hidden)
    if len(rows) * len(columns) > limits.cells:
        raise TooLarge(f'The sheet "{sheet.title}" has over the limit of {limits.cells:,} cells. Split it.')
    for merged in sheet.merged_cells.ranges:
        texts.update(dict.fromkeys(merged.cells, texts.get((merged.min_row, merged.min_col), "")))
    return [[texts.get((row, column), "") for column in columns] for row in rows]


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
        case CellRichText():
            return "".join(map(_run, value)).strip()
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
    return raised(part.text) if isinstance(part, TextBlock) and part.font.vertAlign == "superscript" else str(part)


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
