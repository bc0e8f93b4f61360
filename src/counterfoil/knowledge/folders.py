"""Finds the documents among the files and folders that a person names."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from counterfoil.base.errors import Invalid, NotFound
from counterfoil.knowledge.formats import MAX_FILE_BYTES
from counterfoil.knowledge.formats.linked_sheets import SHEET_BYTES, Sheets, gather_sheets
from counterfoil.knowledge.formats.reading import EXTENSIONS
from counterfoil.knowledge.names import distinct, name_of_path

_PAGES = (".html", ".htm")
_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
_FOR_ROBOTS = ("robots.txt", "humans.txt", "ads.txt", "security.txt", "llms.txt")


@dataclass(frozen=True, slots=True)
class Found:
    documents: dict[str, Path]
    """By the name that each is to have."""
    passed_over: list[Path]
    mirrored: frozenset[Path] = frozenset()
    """The files of saved sites."""
    shared_stems: frozenset[str] = frozenset()
    """Those that no document is named after, since several files have them."""
    sheets: dict[Path, Sheets] = field(default_factory=dict)
    """The style sheets of each saved page."""


def find_documents(paths: Sequence[Path], name: str | None = None) -> Found:
    places: dict[Path, tuple[Path, ...]] = {}  # each file's path, from its folder and then from above it
    passed_over: list[Path] = []
    mirrored: set[Path] = set()
    folders: dict[Path, Path] = {}
    for path in paths:
        if path.is_dir():
            inside = [
                file for file in sorted(path.rglob("*")) if file.is_file() and not _is_hidden(file.relative_to(path))
            ]
            readable = [file for file in inside if file.suffix.lower() in EXTENSIONS]
            if not readable:
                raise Invalid(f"{path} holds no documents. These kinds are read: {', '.join(sorted(EXTENSIONS))}.")
            if _is_mirror(readable):
                readable = [f for f in readable if f.suffix.lower() not in _PICTURES and f.name not in _FOR_ROBOTS]
                mirrored.update(readable)
            above = Path(path.resolve().name)
            places |= {file: (file.relative_to(path), above / file.relative_to(path)) for file in readable}
            folders |= dict.fromkeys(readable, path)
            passed_over += [file for file in inside if file not in places and file.suffix.lower() != ".css"]
        elif path.is_file():
            places.setdefault(path, (Path(path.resolve().parent.name, path.name),) * 2)
        else:
            raise NotFound(f"There is no file or folder {path}.")
    files = list({file.resolve(): file for file in places}.values())
    if name is not None and len(files) > 1:
        raise Invalid(f"--name names one document, but there are {len(files)} files. Add them one at a time.")
    sheets = {file: sheets_of(file, folders.get(file, file.parent)) for file in files}
    if name is not None:
        return Found({name: files[0]}, passed_over, sheets=sheets)
    documents = _named({file: places[file] for file in files}, mirrored)
    shared = frozenset(file.stem.strip() for file in files) - documents.keys()
    return Found(documents, passed_over, frozenset(mirrored), shared, sheets)


def read_file(path: Path) -> bytes:
    """Stops just past the limit on size, which `read_document` then reports."""
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def sheets_of(page: Path, folder: Path) -> Sheets:
    """Only from inside the folder. The site's root may be any folder between that and the page."""
    if page.suffix.lower() not in _PAGES:
        return {}
    page, folder = page.parent.resolve() / page.name, folder.resolve()
    roots = [Path(page.anchor), *(above for above in page.parents if above.is_relative_to(folder))]

    def load(address: str, _written: str) -> bytes | None:
        if not address.startswith("file:///"):
            return None
        path = address.removeprefix("file:///").partition("#")[0]
        for file in (root / unquote(name) for root in roots for name in (path, path.partition("?")[0])):
            with suppress(OSError, ValueError, RuntimeError):
                if file.resolve().is_relative_to(folder) and file.is_file() and file.stat().st_size <= SHEET_BYTES:
                    return file.read_bytes()
        return None

    return gather_sheets(read_file(page), page.as_uri(), load)


def _is_mirror(files: Sequence[Path]) -> bool:
    stems = [file.stem for file in files if file.suffix.lower() in _PAGES]
    return len(set(stems)) < len(stems)


def _named(places: dict[Path, tuple[Path, ...]], mirrored: set[Path]) -> dict[str, Path]:
    """By its stem, unless another has that too. Then by its path, as the page is named when read from its site."""
    stems = Counter(file.stem.strip() for file in places)
    named = {file.stem.strip(): file for file in places if stems[file.stem.strip()] == 1}
    rivals = [file for file in places if stems[file.stem.strip()] > 1]
    for file in sorted(rivals, key=lambda file: (file.suffix.lower() not in _PAGES, len(places[file][0].parts))):
        near, far = (name_of_path(place.as_posix()) for place in places[file])
        twin = next((other for other in named.values() if other.with_suffix("") == file.with_suffix("")), None)
        if twin and file not in mirrored:
            raise Invalid(f'{twin} and {file} would both be named "{file.stem}". Rename one, or add it with --name.')
        choices = (
            near,
            f"{near}-{file.suffix[1:].lower()}" if twin else far,
            distinct(near, places[file][1].as_posix()),
        )
        if not (name := next((choice for choice in choices if choice not in named), None)):
            raise Invalid(f'{named[near]} and {file} would both be named "{near}". Add one with --name.')
        named[name] = file
    return named


def _is_hidden(path: Path) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)  # ~$ marks an Office lock file
