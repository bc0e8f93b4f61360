"""Finds the table in a CSV file: its header among title rows, and its columns under whatever names."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from counterfoil.administration.folders.faults import FaultyFolder, Findings, did_you_mean, quoted
from counterfoil.administration.folders.layouts import LAYOUTS, FileOptions, Layout, plain
from counterfoil.administration.folders.numbers import HAS_A_MINUS
from counterfoil.administration.folders.units import is_of_units, is_plain_money
from counterfoil.administration.folders.unknown_columns import MOST_VALUES, UnknownColumn, meaning_of
from counterfoil.base.errors import Invalid
from counterfoil.base.patterns import regex
from counterfoil.base.text_files import stream_rows

_MOST_TITLE_ROWS = 30
_FOOTER = regex(
    r"#|((grand |sub)?totals?|sum|end of|generated|exported|printed|source|notes?)\b|\(?\d+ (rows?|records?)\b", re.I
)
_RULED_LINE = regex(r"[-=_+ ]{3,}|```")
_AS_TEXT = regex(r"=\"(.*)\"|'(\d+)")  # how a spreadsheet is made to keep leading zeros
_JOINED_BY_A_DASH = ("id", "account", "number", "card", "related", "customer_id", "owner")

Cells = list[str]


@dataclass
class Sheet:
    """Its rows are read from the file each time, and never held."""

    name: str
    file: str
    options: FileOptions
    path: Path | None = None
    header: Cells = field(default_factory=list)
    header_line: int = 0
    units_line: int = 0
    places: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """For each of Counterfoil's columns, the cells that make it."""
    count: int = 0
    is_whole: bool = True
    """False if a fault hid some rows, so that what refers to them can't be checked."""

    @property
    def layout(self) -> Layout:
        return LAYOUTS[self.name]

    def has(self, column: str) -> bool:
        return column in self.places or column in self.options.constants

    def spelling(self, column: str) -> str:
        """What the file calls one of Counterfoil's columns."""
        return " + ".join(" ".join(self.header[at].split()) for at in self.places.get(column, ())) or column

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line, and its cells under Counterfoil's column names."""
        single = [(column, places[0]) for column, places in self.places.items() if len(places) == 1]
        joined = [(column, places) for column, places in self.places.items() if len(places) > 1]
        for line, cells in self.body():
            named = {column: _unwrapped(cells[at]) for column, at in single}
            for column, places in joined:
                parts = filter(None, (_unwrapped(cells[at]) for at in places))
                named[column] = ("-" if column in _JOINED_BY_A_DASH else " ").join(parts)
            yield line, named | self.options.constants

    def cells_of(self, columns: tuple[str, ...]) -> Iterator[str]:
        places = [at for column in columns for at in self.places.get(column, ())]
        return (_unwrapped(cells[at]) for _, cells in (self.body() if places else ()) for at in places if cells[at])

    def body(self, passed_over: Callable[[int, bool], None] = lambda *_: None) -> Iterator[tuple[int, Cells]]:
        """`passed_over` hears of each row that is left out, and whether that is for having too many cells."""
        if not (self.path and self.places):
            return
        width, fewest = max(at for at, cell in enumerate(self.header, 1) if cell), len(self.layout.required)
        amounts = {at for column in self.layout.numbers for at in self.places.get(column, ())}
        held: list[tuple[int, Cells]] = []  # rows that are a footer if nothing else follows them
        with self.path.open("rb") as file:
            for line, cells in stream_rows(file):
                if line <= max(self.header_line, self.units_line):
                    continue
                if cells == self.header or _RULED_LINE.fullmatch("".join(cells)):
                    continue
                held.append((line, cells + [""] * (width - len(cells))))
                if _is_footer(cells, fewest, amounts):
                    continue
                for row in held:
                    if not any(row[1][width:]):
                        yield row
                    else:
                        passed_over(row[0], True)
                held.clear()
        for line, _ in held:
            passed_over(line, False)


def read_sheet(folder: Path, name: str, options: FileOptions, currency: str, findings: Findings) -> Sheet:
    wanted = options.file or f"{name}.csv"
    path = find_file(folder, wanted)
    sheet = Sheet(name, wanted if path is None or options.file else path.name, options, path)
    try:
        if path is None and options.file:
            raise Invalid(f"There is no such file. Mend file under [csv.{name}] in bank.toml.")
        if path:
            _find_header(sheet, path, findings)
        if sheet.places:
            _pass_over_units(sheet, currency, findings)
            _survey(sheet, currency, findings)
    except FaultyFolder:
        raise
    except (Invalid, OSError) as error:
        findings.fault(sheet.file, None, getattr(error, "strerror", None) or str(error))
        sheet.places, sheet.is_whole = {}, False
    return sheet


def find_file(folder: Path, name: str) -> Path | None:
    """Letter case and the direction of slashes don't matter, as on the machine where the folder may have been made."""
    path = folder
    for part in Path(name.replace("\\", "/")).parts:
        if not path.is_dir() or "\0" in part:
            return None
        alike = (each for each in sorted(path.iterdir()) if each.name.casefold() == part.casefold())
        path = path / part if (path / part).exists() else next(alike, path / part)
    return path if path.is_file() else None


def stray_files(folder: Path, used: Iterable[str]) -> list[str]:
    """Tables that nothing reads, perhaps for a slip in their names."""
    read = {find_file(folder, name) for name in used}
    tables = (path for path in sorted(folder.iterdir()) if path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls"))
    return [path.name for path in tables if path not in read and not path.name.startswith((".", "~"))]


def _find_header(sheet: Sheet, path: Path, findings: Findings) -> None:
    with path.open("rb") as file:
        top = list(islice(stream_rows(file), _MOST_TITLE_ROWS))
    if not top:
        raise Invalid("The file is empty, as a failed export leaves it. Export it again, or remove it.")
    mapped = sheet.options.sources
    taken = {plain(name) for names in mapped.values() for name in names} | set(map(plain, sheet.options.ignore))
    required = {either for either in sheet.layout.required if "|" not in either}
    sources = mapped | {
        column: (column,)
        for column in sheet.layout.columns
        if column not in mapped and column not in sheet.options.constants
        if column in required or plain(column) not in taken
    }
    known = {plain(name) for names in sources.values() for name in names}
    sheet.header_line, sheet.header = max(top, key=lambda row: len(known.intersection(map(plain, row[1]))))
    header = [plain(cell) for cell in sheet.header]
    has_amounts = any(plain(column) in header or column in mapped for column in sheet.layout.numbers)
    if "money_out" in sources and not has_amounts and {"debit", "credit"} <= set(header) - taken:
        sources |= {"money_out": ("debit",), "money_in": ("credit",)}
    places = {
        column: tuple(header.index(plain(name)) for name in names)
        for column, names in sources.items()
        if all(plain(name) in header for name in names)
    }
    causes = list(_header_faults(sheet, places))
    for cause in causes:
        findings.fault(sheet.file, sheet.header_line, cause)
    sheet.places, sheet.is_whole = {} if causes else places, not causes


def _header_faults(sheet: Sheet, places: Mapping[str, tuple[int, ...]]) -> Iterator[str]:
    header, options = [plain(cell) for cell in sheet.header], sheet.options
    for name in {sheet.header[at] for found in places.values() for at in found if header.count(header[at]) > 1}:
        yield f"The column {name} stands twice. Remove one."
    for column, names in options.sources.items():
        for name in (name for name in names if plain(name) not in header):
            yield f"There is no column {name}, which bank.toml names for {column}.{did_you_mean(name, sheet.header)}"
    given = {*places, *options.columns, *options.constants}
    if missing := [either for either in sheet.layout.required if given.isdisjoint(either.split("|"))]:
        names_lacking = ", ".join(either.replace("|", " or ") for either in missing)
        example = f'{missing[0].split("|")[0]} = "ITS NAME"'
        yield (
            f"The header lacks {names_lacking}. "
            f"For another name, put {example} under [csv.{sheet.name}.columns] in bank.toml."
        )


def _pass_over_units(sheet: Sheet, currency: str, findings: Findings) -> None:
    line, cells = next(sheet.body(), (0, []))
    if not (cells and is_of_units(cells, has_figures=bool(sheet.layout.numbers))):
        return
    sheet.units_line = line
    units = (cells[at] for column in sheet.layout.numbers for at in sheet.places.get(column, ()))
    if unit := next((each for each in units if not is_plain_money(each, currency)), None):
        cause = f"This row of units has amounts in {quoted(unit)}. Export them in {currency}, and remove the row."
        findings.fault(sheet.file, line, cause)
    else:
        findings.warn(sheet.file, line, "This looks like a row of units, and was left out.")


def _survey(sheet: Sheet, currency: str, findings: Findings) -> None:
    """Counts the rows, and looks at what the columns that nothing reads hold."""
    used = {at for places in sheet.places.values() for at in places}
    ignored = set(map(plain, sheet.options.ignore))
    unknown_columns = {
        at: UnknownColumn(name)
        for at, name in enumerate(sheet.header)
        if name and at not in used and plain(name) not in ignored
    }

    def passed_over(line: int, is_too_wide: bool) -> None:
        if is_too_wide:
            width = max(at for at, cell in enumerate(sheet.header, 1) if cell)
            cause = f"The row has more than the header's {width} cells. Quote text that has a comma."
            findings.fault(sheet.file, line, cause)
            sheet.is_whole = False
        else:
            findings.warn(sheet.file, line, "This looks like a total or a note, and was left out.")

    for _, cells in sheet.body(passed_over):
        sheet.count += 1
        for at, unknown in unknown_columns.items():
            if cells[at] and len(unknown.values) <= MOST_VALUES:
                unknown.values.add(cells[at].casefold())

    unused = []
    has_signs = bool(unknown_columns) and any(map(HAS_A_MINUS.search, sheet.cells_of(("amount",))))
    for at, unknown in unknown_columns.items():
        try:
            column = meaning_of(unknown, sheet.name, sheet.has, currency, has_signs=has_signs)
        except Invalid as doubt:
            findings.fault(sheet.file, sheet.header_line, str(doubt))
            continue
        if column:
            sheet.places[column] = (at,)
        else:
            unused.append(unknown.name)
    if unused:
        hint = "".join(did_you_mean(name.lower(), set(sheet.layout.columns) - set(sheet.places)) for name in unused)
        findings.warn(sheet.file, sheet.header_line, f"These columns are not used: {', '.join(unused)}.{hint}")


def _is_footer(cells: Cells, fewest_in_a_row: int, amounts: set[int]) -> bool:
    """A row of totals may fill every column of amounts, so those count as one cell."""
    if not _FOOTER.match(next(filter(None, cells), "")):
        return False
    filled = {at for at, cell in enumerate(cells) if cell}
    return len(filled - amounts) + bool(filled & amounts) < max(fewest_in_a_row, 2)


def _unwrapped(cell: str) -> str:
    wrapped = cell[:1] in "='" and _AS_TEXT.fullmatch(cell)
    return " ".join((wrapped[1] or wrapped[2] or "" if wrapped else cell).split())
