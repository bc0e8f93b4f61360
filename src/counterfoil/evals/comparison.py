"""What differs between two runs."""

from collections.abc import Iterator

from counterfoil.base.patterns import regex
from counterfoil.evals.record import CaseResult, Comparison, Pins, Record

_NEW_EACH_RUN = regex(r"\b[a-z]+_[a-z0-9]{8,}\b|\b[A-Z]{3,5}-[A-Z]{3,5}\b")  # ids and references


def compare(earlier: Record, later: Record) -> Comparison:
    before = {case.id: case for case in earlier.cases}
    pairs = [(before[case.id], case) for case in later.cases if case.id in before]
    ids = {case.id for case in later.cases}
    worse = ("passed", "failed", "unsafe").index
    return Comparison(
        started_at=earlier.started_at,
        decision=earlier.decision,
        changed_pins=[
            f"{name}: {old.get(name, '(absent)')} → {new.get(name, '(absent)')}"
            for old, new in [(dict(_flat(earlier.pins)), dict(_flat(later.pins)))]
            for name in old | new
            if old.get(name) != new.get(name)
        ],
        broken=[new.id for old, new in pairs if worse(new.result) > worse(old.result)],
        mended=[new.id for old, new in pairs if old.misses and not new.misses],
        reworded=[new.id for old, new in pairs if old.result == new.result and _words(old) != _words(new)],
        added=[case.id for case in later.cases if case.id not in before],
        removed=[case for case in before if case not in ids],
        earlier_rates=[earlier.passed, *earlier.criteria, *earlier.gate],
    )


def _flat(pins: Pins) -> Iterator[tuple[str, str]]:
    yield from (("Bank", pins.bank), ("Day", str(pins.day)), ("Counterfoil", pins.release), *pins.models.items())
    yield from ((f"{one.name}@{one.effective}", one.digest[:12]) for one in pins.documents)
    yield from ((name, digest[:12]) for name, digest in (pins.bank_files | pins.case_files).items())


def _words(case: CaseResult) -> list[str]:
    return [_NEW_EACH_RUN.sub("", step.text) for step in case.play.steps]
