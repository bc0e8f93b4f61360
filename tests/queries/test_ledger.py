"""Random queries give the same outcome in SQL as in plain Python over the rows that were imported."""

import random
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal

import pytest

from counterfoil.base.errors import Forbidden
from counterfoil.queries.ledger import InLedger
from counterfoil.queries.query import Condition, Filter, Query
from counterfoil.queries.running import run
from counterfoil.queries.subjects import NAME, SPANS, SUBJECTS
from tests.support.apps import TODAY, make_app
from tests.support.desks import scope_of
from tests.support.random_banks import random_bank, write_folder

BANK = random_bank(1)
QUERIES = 100
WIDER = {
    "spending": ("purchase", "direct_debit", "refund"),
    "payment": ("purchase", "direct_debit"),
    "any_deposit": ("deposit", "direct_deposit"),
    "frozen": ("locked", "blocked"),
    "weekend": ("saturday", "sunday"),
    "workday": ("monday", "tuesday", "wednesday", "thursday", "friday"),
}
SIZES = {"transactions": "amount", "accounts": "balance"}
DATES = {"transactions": "date", "accounts": "opened", "cards": "expires", "customers": "born"}


@pytest.fixture(scope="module")
def ledger(databases, migrated_url, tmp_path_factory):
    """Beside the bank stands another with the same ids, which must never be counted."""
    with make_app(databases.create_database(like=migrated_url), tmp_path_factory.mktemp("home")) as app:
        for slug, bank in (("elm", BANK), ("ash", random_bank(2))):
            app.importer.import_folder(write_folder(tmp_path_factory.mktemp(slug), slug, bank))
        yield lambda name, who="operator": InLedger(
            SUBJECTS[name], app.skills.services.records, scope_of(app, who, "elm"), TODAY
        )


def random_condition(chance, subject, name, depth):
    field = SUBJECTS[subject].fields[name]
    held = [row[name] for row in BANK[subject] if row[name] is not None]
    if field.type in ("choice", "text"):
        return Condition(field=name, value=chance.choice([*field.values, *field.wider] or [*held, "100% _absent_"]))
    held = range(4) if field.type == "related" else held
    nudge = Decimal(chance.choice(("0", "0", "0.005"))) if field.type == "money" else None
    low, high = (str(each + nudge if nudge else each) for each in sorted(chance.choices(held, k=2)))
    bounds = chance.choice(({"low": low}, {"high": high}, {"low": low, "high": high}))
    having = random_filters(chance, name, depth + 1) if field.type == "related" and depth < 2 else ()
    return Condition(field=name, strict=chance.random() < 0.3, having=having, **bounds)


def random_filters(chance, subject, depth=0):
    names = [name for name in SUBJECTS[subject].fields if name != NAME]

    def one():
        fields = chance.choice(([chance.choice(names)] * chance.choice((1, 1, 2)), chance.sample(names, 2)))
        conditions = tuple(random_condition(chance, subject, name, depth) for name in fields)
        return Filter(any_of=conditions, negated=chance.random() < 0.3)

    return tuple(one() for _ in range(chance.choice((0, 1, 1, 2))))


def random_query(chance, subject):
    group = chance.choice(SUBJECTS[subject].groups) if chance.random() < 0.5 else None
    aggregates = ["list", "count", *["sum", "average"] * (subject in SIZES), *["distinct"] * bool(group)]
    orders = [None, *["largest", "smallest"] * (subject in SIZES), *["most_often", "least_often"] * bool(group)]
    orders += ["latest", "earliest"] * (group in (None, *SPANS))
    return Query(
        subject=subject,
        filters=random_filters(chance, subject),
        aggregate=chance.choice(aggregates),
        group=group,
        order=chance.choice(orders),
        limit=chance.choice((None, None, 1, 4)),
        skip=chance.choice((0, 0, 2)),
        page_size=6,
    )


def holds(row, condition):
    value = row[condition.field]
    if condition.value is not None:
        return value in WIDER.get(condition.value, (condition.value,))
    if value is None:
        return False
    value = len(passing(value, condition.having)) if isinstance(value, list) else value
    read = date.fromisoformat if isinstance(value, date) else Decimal
    low, high = (bound and read(bound) for bound in (condition.low, condition.high))
    is_inside = (low is None or value >= low) and (high is None or value <= high)
    return is_inside and not (condition.strict and value in (low, high))


def passing(rows, filters):
    return [row for row in rows if all(any(holds(row, c) for c in each.any_of) != each.negated for each in filters)]


def pence(rows):
    return [int(row["summed"] * 100) for row in rows if row.get("summed") is not None]


def check_totals(totals, rows, query):
    assert totals.count == len(rows)
    if query.aggregate in ("sum", "average") or query.subject == "transactions":
        amounts = pence(rows)
        came_in, went_out = sum(each for each in amounts if each > 0), -sum(each for each in amounts if each < 0)
        assert (totals.summed, totals.came_in, totals.went_out) == (len(amounts), came_in, went_out)


def first_day(day, span):
    starts = {"week": day - timedelta(day.weekday()), "month": day.replace(day=1), "year": date(day.year, 1, 1)}
    return starts.get(span, day)


def check_groups(outcome, rows, query):
    groups, is_span = defaultdict(list), query.group in SPANS
    for row in rows:
        key = row[DATES[query.subject] if is_span else query.group]
        groups[first_day(key, query.group) if is_span and key else key].append(row)
    keys = [key.start if is_span and key else key for key, _ in outcome.groups]
    assert (outcome.group_count, len(set(keys))) == (len(groups), len(keys))
    check_totals(outcome.totals, rows, query)
    for key, (_, totals) in zip(keys, outcome.groups, strict=True):
        check_totals(totals, groups[key], query)
    if is_span and query.order in (None, "earliest", "latest"):
        dated = sorted(filter(None, groups), reverse=query.order == "latest")
        assert keys == [*dated, *[None] * (None in groups)][query.skip :][: query.limit]
        return
    has_sums = query.aggregate in ("sum", "average") or query.subject == "transactions" or query.order is not None
    by_amount = has_sums and query.aggregate != "count" and query.order not in ("most_often", "least_often")

    def size(key):
        amounts = pence(groups[key])
        shared_among = len(amounts) if query.aggregate == "average" and not is_span else 1
        return abs(sum(amounts)) / (shared_among or 1) if by_amount else len(groups[key])

    sizes = sorted(map(size, groups), reverse=query.order not in ("smallest", "least_often"))
    assert [size(key) for key in keys] == sizes[query.skip :][: query.limit]


def check_rows(outcome, rows, query):
    if query.order:
        field = (SIZES if query.order in ("largest", "smallest") else DATES)[query.subject]
        known = [row for row in rows if row[field] is not None]
        known.sort(key=lambda row: row[field], reverse=query.order in ("largest", "latest"))
        rows = known + [row for row in rows if row[field] is None]
    shown = rows[query.skip :][: query.limit or query.page_size]
    check_totals(outcome.totals, shown if query.limit else rows, query)
    if query.limit or query.aggregate == "list":
        ids = [(getattr(row, "transaction", None) or getattr(row, "card", row)).id for row in outcome.rows]
        assert ids == [row["id"] for row in shown]
        assert outcome.more == (0 if query.limit else len(rows[query.skip + len(shown) :]))
    if outcome.alternatives:
        several = Filter(any_of=tuple(condition for condition, _ in outcome.alternatives))
        for condition, totals in outcome.alternatives:
            check_totals(totals, [row for row in passing(rows, [several]) if holds(row, condition)], query)


@pytest.mark.parametrize("subject", BANK)
def test_sql_and_plain_python_agree(ledger, subject):
    chance, source, found = random.Random(subject), ledger(subject), 0
    for _ in range(QUERIES):
        query = random_query(chance, subject)
        rows = passing(BANK[subject], query.filters)
        found += 0 < len(rows) < len(BANK[subject])
        if query.group in SPANS and subject == "customers":  # an unknown date has a test of its own
            query = query.narrowed(Filter(any_of=(Condition(field="born", low="1900-01-01"),)))
            rows = passing(rows, query.filters)
        try:
            (check_groups if query.group else check_rows)(run(query, source), rows, query)
        except Exception as error:
            error.add_note(query.model_dump_json(exclude_defaults=True))
            raise
    assert found > QUERIES / 3


@pytest.mark.parametrize(("order", "year"), [("earliest", 1961), ("latest", 2008)])
def test_an_unknown_date_is_neither_the_earliest_nor_the_latest(ledger, order, year):
    query = Query(subject="customers", aggregate="count", group="year", order=order, limit=1)
    [(span, _)] = run(query, ledger("customers")).groups
    assert (span and span.start.year) == year


def test_a_customer_cannot_query_the_whole_ledger(ledger):
    with pytest.raises(Forbidden):
        run(Query(subject="cards"), ledger("cards", "p-99"))
