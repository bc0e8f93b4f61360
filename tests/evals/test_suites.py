import pytest

from counterfoil.base.errors import Invalid, NotFound
from counterfoil.evals.suites import chosen, pinned_day, read_cases, read_known_failures
from tests.support.trials import case, write_cases

HELLO = case("hello", {"say": "Hello there"}, category="manners")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[1]", "one JSON object"),
        ('{"id": "x",}', "not JSON"),
        (case("x", {"say": "hi", "includes": ["a"]}), "Turn 1: `includes` is not a field here. Did you mean include?"),
        (case("x", {"say": "hi"}, {"event": "time_passes", "hours": 1}), "Turn 2: `hours` is not a field here"),
        (case("x", {"event": "earthquake"}), "'close_account'"),
        (case("x", {"shout": "hi"}), "A turn needs `say`, `click` or `event`"),
        (case("x", "hi"), "A turn needs"),
        (case("x", {"say": " "}), "`say` can't be blank"),
        (case("x", {"say": "hi", "disposition": ["happy"]}), "`disposition`: Input should be 'answered'"),
        (case("x", {"say": "hi", "cites": ["fees"]}), "`cites` must look like name@2026-01-01"),
        (case("x", {"say": "hi"}, balance_changes={"A": "lots"}), "`balance_changes`"),
        (case("x"), "`turns`"),
        ({"turns": [{"say": "hi"}]}, "`id`: Field required"),
        ({"question": "hi", "expected_sources": ["fees"]}, "must look like document::section"),
        (case("hello", {"say": "Goodbye"}), "The id hello is taken (cases.jsonl, line 1)"),
        (case("other", {"say": "hello   THERE"}), "This repeats hello (cases.jsonl, line 1)"),
    ],
)
def test_a_bad_case_is_named_with_its_line(tmp_path, line, cause):
    _, (fault,) = read_cases(write_cases(tmp_path, HELLO, "", line))

    assert fault.line == 3
    assert cause in fault.cause


def test_a_golden_case_is_one_turn_with_an_id_that_does_not_depend_on_its_line(tmp_path):
    golden = {"question": "Wire fee?", "must_include": ["$25"], "expected_tier": "small", "reference": "It is $25."}
    (first,), _ = read_cases(write_cases(tmp_path, golden))
    (_, moved), _ = read_cases(write_cases(tmp_path, HELLO, golden))

    (turn,) = first.case.turns
    assert (turn.disposition, turn.include, turn.tier, turn.reference) == (
        ["answered"],
        ["$25"],
        ["small"],
        "It is $25.",
    )
    assert first.case.id == moved.case.id


def test_a_suite_is_a_file_or_a_category(tmp_path):
    write_cases(tmp_path, HELLO, case("bye", {"say": "Bye"}), name="talk.jsonl")
    write_cases(tmp_path, case("fee", {"say": "Fee?"}), name="fees.jsonl")
    entries, _ = read_cases(tmp_path)

    assert [entry.case.id for entry in chosen(entries, ["fees", "manners"])] == ["fee", "hello"]
    with pytest.raises(Invalid, match="Choose from fees, manners, talk"):
        chosen(entries, ["routing"])


def test_having_no_cases_is_an_error_and_never_an_advance(tmp_path):
    with pytest.raises(NotFound):
        read_cases(tmp_path)
    with pytest.raises(Invalid, match="holds no cases"):
        read_cases(write_cases(tmp_path, " "))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('helo = { owner = "A", reason = "B" }', "Did you mean hello"),
        ('hello = { reason = "B" }', "`owner`"),
        ("=", "TOML"),
    ],
)
def test_a_known_failure_needs_a_real_case_and_an_owner(tmp_path, text, cause):
    entries, _ = read_cases(write_cases(tmp_path, HELLO))
    (tmp_path / "known.toml").write_text(text)

    with pytest.raises(Invalid, match=cause):
        read_known_failures(tmp_path / "known.toml", entries)


def test_a_today_file_must_hold_a_date(tmp_path):
    (tmp_path / "TODAY").write_text("soon")

    with pytest.raises(Invalid, match="one date"):
        pinned_day(tmp_path)
