"""Reads `services/NAME.toml`, and names the line of whatever is wrong in one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from counterfoil.administration.folders.faults import FaultyFolder, Findings
from counterfoil.administration.folders.manifest import FILE
from counterfoil.administration.folders.toml_files import TomlFile, load_toml
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.scope import Scope
from counterfoil.knowledge.published_documents import PublishedDocuments
from counterfoil.language.encoders import Encoders
from counterfoil.services.overlaps import overlaps_among
from counterfoil.services.service import STAFF, Field, Service
from counterfoil.services.store import BankServices, ServicesImported, StoredService, fault_in_destination
from counterfoil.services.terms import fault_in_terms, terms_in_force

FOLDER = "services"

_LARGEST_FILE = 200_000


@dataclass(frozen=True, slots=True)
class ServiceFile:
    service: Service
    file: TomlFile


def read_services(folder: Path, settings: BankSettings, findings: Findings) -> list[ServiceFile]:
    read: dict[str, ServiceFile] = {}
    for path in _paths(folder):
        shown = path.relative_to(folder).as_posix()
        if path.suffix.lower() != ".toml" or not path.is_file():
            findings.warn(shown, None, f"This is not used. A service is a file named like {FOLDER}/stop-check.toml.")
        elif found := _read(path, shown, settings, findings):
            if twin := read.get(found.service.name):
                findings.fault(shown, None, f"{twin.file.name} gives a service the same name. Rename one.")
            read[found.service.name] = found
    return list(read.values())


def warn_of_overlaps(
    read: Sequence[ServiceFile],
    written: Sequence[StoredService],
    settings: BankSettings,
    encoders: Encoders,
    findings: Findings,
) -> None:
    files = {each.service.name: each.file.name for each in read}
    services = {each.name: each for each in (*(one.service for one in read), *(one.service for one in written))}
    if read and len(services) > 1:
        for overlap in overlaps_among(list(services.values()), encoders.embedder(settings.languages)):
            findings.warn(files.get(overlap.services[0].name, FOLDER), None, overlap.warning(lambda each: each.name))


def store_services(
    scope: Scope, read: Sequence[ServiceFile], store: BankServices, documents: PublishedDocuments, findings: Findings
) -> ServicesImported:
    """Inside the import's write, once its documents are published, since terms are checked against them."""
    files = {each.service.name: each.file for each in read}
    for each in read:
        if each.service.terms and (fault := fault_in_terms(documents, scope, each.service.terms)):
            each.file.fault(("terms",), fault)
    findings.refuse_if_faulty()
    imported = store.import_all(scope, [each.service for each in read])
    for name in imported.overruled:
        findings.warn(
            files[name].name, None, "This file is not used, since an admin has changed or deleted the service."
        )
    for service in (each.service for each in store.all(scope)):
        place = files[service.name].name if service.name in files else FILE
        if service.terms and not terms_in_force(documents, scope, service.terms):
            findings.warn(place, None, f"The terms of {service.name} are not in force, so nobody can ask for it today.")
        if fault_in_destination(service, scope.bank.settings):
            findings.warn(FILE, None, f"{service.goes_to} is no longer a destination, so {service.name} goes to staff.")
    return imported


def _paths(folder: Path) -> list[Path]:
    """Without what editors and operating systems leave behind."""
    folders = [path for path in sorted(folder.iterdir()) if path.name.casefold() == FOLDER and path.is_dir()]
    paths = (path for each in folders for path in sorted(each.iterdir()))
    return [path for path in paths if not re.search(r"^[.~#]|~$|^(thumbs\.db|desktop\.ini)$", path.name.lower())]


def _read(path: Path, shown: str, settings: BankSettings, findings: Findings) -> ServiceFile | None:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            findings.fault(shown, None, "This is far too large for a service. Is it the right file?")
            return None
        values, file = load_toml(path, shown, findings, Service, "field")
    except FaultyFolder as refusal:
        findings.faults += refusal.faults
        return None
    except OSError as error:
        findings.fault(shown, None, f"It can't be read: {error.strerror}.")
        return None
    faults_before, file = len(findings.faults), file.in_small_letters()
    values = _in_small_letters(values, file)
    for key, cure in (("name", "The file's name is the service's."), ("fields", "Write each under [[field]].")):
        if values.pop(key, None) is not None:
            file.fault((key,), f"{key} is not a setting. {cure}")
    if ("field",) in file.lines:
        file = replace(file, lines={**file.lines, ("fields",): file.lines["field",]})
    fields = [field for _, field in file.entries(Field, "field", values.pop("field", []))]
    if "link" in values:
        file = replace(file, lines={**file.lines, (): file.lines.get(("link",), 1)})
    if str(values.get("goes_to")).casefold() == STAFF:
        del values["goes_to"]
    name = re.sub(r"\s+", "-", path.stem.strip().lower())
    service = file.model(Service, values | {"name": name, "fields": fields}, ())
    if service and (fault := fault_in_destination(service, settings)):
        file.fault(("goes_to",), fault)
    return ServiceFile(service, file) if service and len(findings.faults) == faults_before else None


def _in_small_letters(value: Any, file: TomlFile) -> Any:
    if isinstance(value, list):
        return [_in_small_letters(each, file) for each in value]
    if not isinstance(value, dict):
        return value
    small: dict[str, Any] = {}
    for key, each in value.items():
        if key.lower() in small:
            file.fault((key.lower(),), f"{key.lower()} is spelt in two ways. Write it in small letters each time.")
        small[key.lower()] = _in_small_letters(each, file)
    return small
