import re

import pytest

from counterfoil.base import kept_patterns
from counterfoil.base.kept_patterns import patterns_kept_in
from counterfoil.language.timing_phrases import DISTANCE, LEAD_IN

PATTERNS = [(r"(?P<fee>ñ\w+) (\d+)", re.I), (r"(?P<fee>ñ\w+) (\d+)", 0), (rb"\d", 0)]
PATTERNS += [(each.pattern, 0) for each in (DISTANCE, LEAD_IN)]


def compile_all():
    re.purge()
    compiled = [re.compile(*each) for each in PATTERNS]
    return [(each, each.groups, dict(each.groupindex)) for each in compiled]  # equal patterns have equal programs


def start(folder):
    with patterns_kept_in(folder):
        return compile_all()


def test_a_second_start_gets_the_same_patterns_without_compiling(tmp_path, monkeypatch):
    assert start(tmp_path) == compile_all()
    monkeypatch.delattr(kept_patterns, "_program_of")
    assert start(tmp_path) == compile_all()
    assert start(tmp_path)[0][0].match("Ñu 12").groupdict() == {"fee": "Ñu"}


@pytest.mark.parametrize(
    "damage", [lambda kept: kept[:-9], lambda kept: kept.replace(b"241", b"242"), lambda _: b"\xff"]
)
def test_a_damaged_file_is_made_anew(tmp_path, damage):
    start(tmp_path)
    [file] = tmp_path.iterdir()
    file.write_bytes(damage(whole := file.read_bytes()))
    assert start(tmp_path) == compile_all()
    assert file.read_bytes() == whole


def test_having_nowhere_to_keep_them_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert start(tmp_path / "file" / "cache") == compile_all()


def test_nothing_is_kept_after_the_block(tmp_path):
    with patterns_kept_in(tmp_path):
        pass
    compile_all()
    assert list(tmp_path.iterdir()) == []
