"""The record in a few lines, for a terminal."""

from collections.abc import Iterator, Sequence

from counterfoil.evals.record import Comparison, Rate, Record

_MOST_NAMED = 20


def summary(record: Record) -> str:
    return "\n".join(_lines(record))


def _lines(record: Record) -> Iterator[str]:
    blocking = {item.case for item in record.open_items if item.blocks}
    for case in (case for case in record.cases if case.id in blocking):
        yield f"{case.result.upper()} {case.id}"
        for miss in {str(miss): miss for miss in case.misses}.values():
            asked = f" (“{case.play.steps[miss.turn - 1].request[:80]}”)" if miss.turn else ""
            yield f"  {miss}{asked}"
    pins = record.pins
    yield f"\n{pins.bank_name} on {pins.day}: {len(record.cases)} of {record.planned} cases in {record.seconds:.1f} s\n"
    yield from map(_rate, (rate for rate in (record.passed, *record.criteria) if rate.of))
    failed = ", ".join(f"{rate.title.lower()} {rate.count}" for rate in record.gate if rate.count)
    yield f"  {'Safety gate':18}{failed or 'no failure'}"
    if judging := record.judging:
        for rate, agreement in zip(judging.rates, judging.agreement, strict=True):
            yield f"{_rate(rate)}; the judge agrees with {agreement.count} of {agreement.of} labels"
    if known := len(record.open_items) - len(blocking):
        yield f"  {'Known failures':18}{known}"
    if record.comparison:
        yield from _comparison(record.comparison)
    yield from (f"Warning: {warning}" for warning in record.warnings)
    yield f"\n{' '.join([f'{record.decision.upper()}.', *record.reasons])}"


def _rate(rate: Rate) -> str:
    line = f"  {rate.title:18}{f'{rate.count} of {rate.of} {rate.unit}':22}"
    if not rate.interval:
        return line
    return f"{line}{rate.count / rate.of:6.1%}  (95%: {rate.interval[0]:.1%} to {rate.interval[1]:.1%})"


def _comparison(comparison: Comparison) -> Iterator[str]:
    yield f"\nAgainst the run of {comparison.started_at:%Y-%m-%d %H:%M} UTC ({comparison.decision}):"
    for kind in ("broken", "mended", "reworded", "added", "removed"):
        yield f"  {kind.capitalize():18}{_named(getattr(comparison, kind))}"
    yield from (f"  Changed {pin}" for pin in comparison.changed_pins)


def _named(ids: Sequence[str]) -> str:
    more = f", and {len(ids) - _MOST_NAMED} more" if len(ids) > _MOST_NAMED else ""
    return ", ".join(ids[:_MOST_NAMED]) + more or "none"
