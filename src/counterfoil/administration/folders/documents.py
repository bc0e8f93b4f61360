"""Reads the documents and checks the rules that `bank.toml` lists."""

from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

from counterfoil.administration.folders.faults import Findings, did_you_mean, quoted
from counterfoil.administration.folders.manifest import FILE, DocumentEntry, Manifest
from counterfoil.administration.folders.sheets import find_file
from counterfoil.base.errors import Invalid, TooLarge
from counterfoil.identity.scope import Bank
from counterfoil.knowledge.folders import read_file, sheets_of
from counterfoil.knowledge.library import Batch, Library, Progress
from counterfoil.knowledge.uploads import Prepared, Upload


def prepare_documents(
    folder: Path, manifest: Manifest, bank: Bank, library: Library, findings: Findings, progress: Progress | None
) -> Batch:
    """One at a time, so that each fault has its entry's line. Of two versions with one date, the later entry holds."""
    entries = {(entry.name, entry.effective): (line, entry) for line, entry in _inheriting(manifest.documents)}
    prepared: list[Prepared] = []
    vectors: dict[str, bytes] = {}
    for done, (line, entry) in enumerate(entries.values(), start=1):
        try:
            batch = library.prepare(bank, [_upload(folder, entry)])
            prepared += batch.prepared
            vectors |= batch.vectors
        except (Invalid, TooLarge) as error:
            findings.fault(FILE, line, str(error))
        except OSError as error:
            findings.fault(FILE, line, f"{entry.file} can't be read: {error.strerror}.")
        if progress:
            progress("reading", done, len(entries))
    return Batch(prepared, vectors)


def _inheriting(listed: Sequence[tuple[int | None, DocumentEntry]]) -> list[tuple[int | None, DocumentEntry]]:
    """What an entry doesn't say of its readers is as in the version before it, which may not be stored yet."""
    entries = [entry for _, entry in listed]
    readers: dict[str, dict[str, object]] = {}
    for place in sorted(range(len(entries)), key=lambda place: entries[place].effective or date.max):
        entry = entries[place]
        said = entry.model_dump(include={"audience", "staff_sections"}, exclude_none=True)
        readers[entry.name] = said if entry.audience == "staff" else readers.get(entry.name, {}) | said
        entries[place] = entry.model_copy(update=readers[entry.name])
    return [(line, entry) for (line, _), entry in zip(listed, entries, strict=True)]


def check_rules(manifest: Manifest, published: Iterable[str], findings: Findings) -> None:
    """A rule whose figures don't stand in its section is no fault: it is stored, warned of, and gives no verdict."""
    documents = {*published, *(entry.name for _, entry in manifest.documents)}
    for line, rule in manifest.rules:
        if rule.document not in documents and manifest.lists_every_document:
            hint = did_you_mean(rule.document, documents) or " Add its [[document]]."
            findings.fault(FILE, line, f"The rule cites {quoted(rule.document)}, but no document has that name.{hint}")
        try:
            rule.check_amounts(manifest.settings.currency)
        except Invalid as error:
            findings.fault(FILE, line, str(error))


def _upload(folder: Path, entry: DocumentEntry) -> Upload:
    if not (path := find_file(folder, entry.file)):
        raise Invalid(f"There is no file {entry.file}. Give its path from the folder that holds {FILE}.")
    readers, sheets = (entry.audience, entry.staff_sections), sheets_of(path, folder)
    return Upload(entry.name, path.name, read_file(path), entry.effective, *readers, origin="import", sheets=sheets)
