import re
import tomllib
from typing import get_args, get_origin

import pytest

from counterfoil.administration.folders.faults import Findings
from counterfoil.administration.folders.layouts import LAYOUTS, CsvOptions
from counterfoil.administration.folders.manifest import DocumentEntry, read_manifest
from counterfoil.administration.folders.starter import write_starter
from counterfoil.banking.fee_rules import FeeRule
from counterfoil.base.errors import Conflict
from counterfoil.identity.bank_settings import BankSettings

SWITCHED_OFF = re.compile(r"^# (?=[\w.]+ = |\[[\w.]+\]$)", re.MULTILINE)


def missing_from(table, model):
    for name, field in model.model_fields.items():
        if name not in table:
            yield name
        elif isinstance(table[name], dict) and get_origin(field.annotation) is not dict:
            for inner in (field.annotation, *get_args(field.annotation)):
                if hasattr(inner, "model_fields"):
                    yield from (f"{name}.{each}" for each in missing_from(table[name], inner))


def test_bank_toml_shows_every_setting(folder):
    shown = tomllib.loads(SWITCHED_OFF.sub("", (folder / "bank.toml").read_text()))
    assert list(missing_from(shown, BankSettings)) == []
    assert list(missing_from(shown["document"][0], DocumentEntry)) == []
    assert list(missing_from(shown["rule"][0], FeeRule)) == []
    assert CsvOptions.model_fields.keys() - shown["csv"].keys() <= LAYOUTS.keys()


def test_each_setting_stands_under_its_explanation(folder):
    lines = SWITCHED_OFF.sub("", (folder / "bank.toml").read_text()).splitlines()
    settings = [at for at, line in enumerate(lines) if re.match(r"[\w.]+ = ", line)]
    unexplained = [lines[at] for at in settings if not lines[at - 1].startswith("#")]
    assert unexplained == []


def test_every_example_is_valid_when_switched_on(folder):
    path, findings = folder / "bank.toml", Findings()
    path.write_text(SWITCHED_OFF.sub("", path.read_text()))
    manifest = read_manifest(folder, findings)
    assert (manifest.slug, manifest.settings.name, findings.faults) == ("larch", "Larch", [])


def test_it_overwrites_nothing(folder):
    (folder / "users.csv").write_text("mine")
    with pytest.raises(Conflict, match=r"users\.csv"):
        write_starter(folder)
    assert (folder / "users.csv").read_text() == "mine"
