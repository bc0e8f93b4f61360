"""Finds the table in a CSV file: its header among title rows, and its columns under whatever names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from counterfoil.administration.folders.faults import Findings, did_you_mean
from counterfoil.administration.folders.layouts import LAYOUTS, FileOptions, Layout, plain
from counterfoil.base.errors import Invalid
from counterfoil.base.text_files import decode, read_rows

_MOST_TITLE_ROWS = 30
_FOOTER = re.compile(
    r"#|((grand |sub)?totals?|sum|end of|generated|exported|printed|source|notes?)\b|\(?\d+ (rows?|records?)\b", re.I
)
_RULED_LINE = re.compile(r"[-=_+ ]{3,}|```")
_AS_TEXT = re.compile(r"=\"(.*)\"|'(\d+)")  # how a spreadsheet is made to keep leading zeros


@dataclass(frozen=True, slots=True)
class Sheet:
    file: str
    layout: Layout
    options: FileOptions
    rows: list[tuple[int, dict[str, str]]]
    """Each row's line, and its cells under Counterfoil's column names."""
    is_whole: bool = True
    """False if a fault hid some rows, so that what refers to them can't be checked."""

    def cells_of(self, columns: tuple[str, ...]) -> Iterator[str]:
        return (cells[column] for _, cells in self.rows for column in columns if cells.get(column))


def read_sheet(folder: Path, name: str, options: FileOptions, findings: Findings) -> Sheet:
    layout, wanted = LAYOUTS[name], options.file or f"{name}.csv"
    path = find_file(folder, wanted)
    file = wanted if path is None or options.file else path.name
    try:
        if path is None and options.file:
            raise Invalid(f"There is no such file. Mend file under [csv.{name}] in bank.toml.")
        rows = read_rows(decode(path.read_bytes())) if path else []
        if path and not rows:
            raise Invalid("The file is empty, as a failed export leaves it. Export it again, or remove it.")
    except (Invalid, OSError) as error:
        findings.fault(file, None, getattr(error, "strerror", None) or str(error))
        return Sheet(file, layout, options, [], is_whole=False)
    if not rows:
        return Sheet(file, layout, options, [])

    ours = {plain(column): column for column in layout.columns if column not in options.columns}
    ours |= {plain(theirs): column for column, theirs in options.columns.items()}
    top = max(range(len(rows[:_MOST_TITLE_ROWS])), key=lambda at: len(ours.keys() & map(plain, rows[at][1])))
    line, header = rows[top]
    columns = [ours.get(plain(cell)) for cell in header]
    if causes := list(_header_faults(name, header, columns, options)):
        for cause in causes:
            findings.fault(file, line, cause)
        return Sheet(file, layout, options, [], is_whole=False)
    if unused := [cell for cell, column in zip(header, columns, strict=True) if cell and not column]:
        hint = "".join(did_you_mean(cell.lower(), set(layout.columns) - {*filter(None, columns)}) for cell in unused)
        findings.warn(file, line, f"These columns are not used: {', '.join(unused)}.{hint}")

    body = [
        (line, cells)
        for line, cells in rows[top + 1 :]
        if cells != header and not _RULED_LINE.fullmatch("".join(cells))
    ]
    while body and _is_footer(body[-1][1], len(layout.required)):
        findings.warn(file, body.pop()[0], "This looks like a total or a note, and was left out.")
    width = max(at for at, cell in enumerate(header, 1) if cell)
    for line in (spilled := {line for line, cells in body if any(cells[width:])}):
        findings.fault(file, line, f"The row has more than the header's {width} cells. Quote text that has a comma.")
    named = [(line, _named(columns, cells)) for line, cells in body if line not in spilled]
    return Sheet(file, layout, options, named, is_whole=not spilled)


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


def _header_faults(name: str, header: list[str], columns: list[str | None], options: FileOptions) -> Iterator[str]:
    found = [column for column in columns if column]
    for column in {column for column in found if found.count(column) > 1}:
        yield f"The column {column} stands twice. Remove one."
    for column, theirs in options.columns.items():
        if column not in found:
            yield f"There is no column {theirs}, which bank.toml names for {column}.{did_you_mean(theirs, header)}"
    missing = [either for either in LAYOUTS[name].required if not {*either.split("|")} & {*found, *options.columns}]
    if missing:
        names = ", ".join(either.replace("|", " or ") for either in missing)
        example = f'{missing[0].split("|")[0]} = "ITS NAME"'
        yield f"The header lacks {names}. For another name, put {example} under [csv.{name}.columns] in bank.toml."


def _is_footer(cells: list[str], fewest_in_a_row: int) -> bool:
    filled = [cell for cell in cells if cell]
    return len(filled) < max(fewest_in_a_row, 2) and bool(_FOOTER.match(filled[0]))


def _named(columns: list[str | None], cells: list[str]) -> dict[str, str]:
    return {column: _unwrapped(cell) for column, cell in zip(columns, cells, strict=False) if column}


def _unwrapped(cell: str) -> str:
    wrapped = _AS_TEXT.fullmatch(cell)
    return " ".join((wrapped[1] or wrapped[2] or "" if wrapped else cell).split())
