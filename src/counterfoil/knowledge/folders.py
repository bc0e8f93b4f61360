"""Finds the documents among the files and folders that a person names."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from counterfoil.base.errors import Invalid, NotFound
from counterfoil.knowledge.formats import EXTENSIONS, MAX_FILE_BYTES


@dataclass(frozen=True, slots=True)
class Found:
    documents: dict[str, Path]
    """By the name that each is to have."""
    passed_over: list[Path]


def find_documents(paths: Sequence[Path], name: str | None = None) -> Found:
    files, passed_over = [], []
    for path in paths:
        if path.is_dir():
            inside = [
                file for file in sorted(path.rglob("*")) if file.is_file() and not _is_hidden(file.relative_to(path))
            ]
            readable = [file for file in inside if file.suffix.lower() in EXTENSIONS]
            if not readable:
                raise Invalid(f"{path} holds no documents. These kinds are read: {', '.join(sorted(EXTENSIONS))}.")
            files += readable
            passed_over += [file for file in inside if file.suffix.lower() not in EXTENSIONS]
        elif path.is_file():
            files.append(path)
        else:
            raise NotFound(f"There is no file or folder {path}.")
    files = list({file.resolve(): file for file in files}.values())
    if name is not None and len(files) > 1:
        raise Invalid(f"--name names one document, but there are {len(files)} files. Add them one at a time.")
    return Found({name: files[0]} if name is not None else _by_stem(files), passed_over)


def read_file(path: Path) -> bytes:
    """Stops just past the limit on size, which `read_document` then reports."""
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def _by_stem(files: Sequence[Path]) -> dict[str, Path]:
    named = defaultdict(list)
    for file in files:
        named[file.stem.strip()].append(file)
    for stem, rivals in named.items():
        if len(rivals) > 1:
            raise Invalid(
                f'{rivals[0]} and {rivals[1]} would both be named "{stem}". Rename one, or add it with --name.'
            )
    return {stem: rivals[0] for stem, rivals in named.items()}


def _is_hidden(path: Path) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)  # ~$ marks an Office lock file
