import pytest

from counterfoil.queries.edits import Edit, edited, without_refunds
from counterfoil.queries.query import Condition, Filter, Query
from counterfoil.queries.subjects import SPENDING
from tests.support.apps import TODAY, Chat
from tests.support.replies import blocks, says


def between(field, low=None, high=None, strict=False):
    return Filter(any_of=(Condition(field=field, low=low, high=high, strict=strict),))


def spent(*filters, **shape):
    return Query(subject="own_transactions", filters=(SPENDING, *filters), **{"aggregate": "sum"} | shape)


MAY, JUNE = between("date", "2026-05-01", "2026-05-31"), between("date", "2026-06-01", "2026-06-30")
OCTOBER = between("date", "2026-10-01", "2026-10-31")
FUEL, RENT, SHOP = (Filter.where("name", name) for name in ("fuel", "rent", "Gull"))
NO_FUEL, NO_RENT = FUEL.but(negated=True), RENT.but(negated=True)
OVER_50, OVER_90 = between("amount", "50", strict=True), between("amount", "90", strict=True)
UNDER_90 = between("amount", high="90", strict=True)


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        pytest.param([MAY, FUEL], Edit((JUNE,)), [FUEL, JUNE], id="and in June"),
        pytest.param([MAY, FUEL], Edit((SHOP,)), [MAY, SHOP], id="what about Gull"),
        pytest.param([MAY, FUEL], Edit((SHOP,), narrows=True), [MAY, FUEL, SHOP], id="of that, at Gull"),
        pytest.param([MAY], Edit((NO_RENT,)), [MAY, NO_RENT], id="without rent"),
        pytest.param([NO_RENT], Edit((NO_FUEL,)), [NO_RENT, NO_FUEL], id="and without fuel"),
        pytest.param([NO_RENT], Edit((RENT,)), [RENT], id="and rent alone"),
        pytest.param([RENT], Edit((NO_RENT, FUEL)), [FUEL], id="not rent, fuel"),
        pytest.param([MAY, NO_RENT], Edit(included=(RENT,)), [MAY], id="with rent"),
        pytest.param([FUEL], Edit(included=(RENT,)), [Filter.where("name", "fuel", "rent")], id="and rent too"),
        pytest.param([MAY], Edit(included=(RENT,)), [MAY], id="including what was counted anyway"),
        pytest.param([FUEL, MAY], Edit(rest=True), [MAY, NO_FUEL], id="the rest"),
        pytest.param([MAY, FUEL], Edit(dropped=("date",)), [FUEL], id="of all time"),
        pytest.param([OVER_50], Edit((between("amount", "90", "90"),)), [OVER_90], id="and 90"),
        pytest.param([OVER_50], Edit((UNDER_90,)), [UNDER_90], id="and under 90"),
        pytest.param([OVER_50], Edit((UNDER_90,), narrows=True), [OVER_50, UNDER_90], id="of those, under 90"),
    ],
)
def test_a_follow_up_changes_only_the_filters_that_it_speaks_of(before, edit, after):
    assert edited(spent(*before), edit, TODAY) == spent(*after)


def test_more_turns_the_page_and_a_new_filter_goes_back_to_the_first():
    listed = spent(MAY, aggregate="list")
    second = edited(listed, Edit(rest=True), TODAY, shown=15, more=True)
    assert second == listed.but(skip=15)
    assert edited(second, Edit(rest=True), TODAY, shown=15, more=True).skip == 30
    assert edited(second, Edit((FUEL,)), TODAY).skip == 0


@pytest.mark.parametrize(("subject", "measure"), [("cards", "count"), ("transactions", "sum")])
def test_a_list_that_is_split_is_counted_or_added_up(subject, measure):
    query = Query(subject=subject)
    assert edited(query, Edit(group="kind"), TODAY) == query.but(group="kind", aggregate=measure)


def test_the_total_of_those_is_of_the_rows_that_were_picked():
    top = spent(aggregate="list", order="largest", limit=3)
    assert edited(top, Edit(aggregate="sum", narrows=True), TODAY) == top.but(aggregate="sum")
    assert edited(top, Edit(aggregate="sum"), TODAY) == spent()


@pytest.mark.parametrize(
    ("edit", "pair"), [(Edit((JUNE,), compare=True), (MAY, JUNE)), (Edit(compare=True), (OCTOBER, MAY))]
)
def test_a_month_is_compared_with_the_one_named_or_else_with_this_one(edit, pair):
    both = Filter(any_of=tuple(each.any_of[0] for each in pair))
    assert edited(spent(MAY), edit, TODAY) == spent(both, compare=True)


@pytest.mark.parametrize(("aggregate", "kind"), [("sum", "spending"), ("count", "payment"), ("average", "payment")])
def test_a_refund_lessens_a_sum_but_is_no_payment(aggregate, kind):
    assert without_refunds(spent(aggregate=aggregate)).filters == (Filter.where("kind", kind),)


@pytest.mark.parametrize(
    ("messages", "said"),
    [
        (["What did I spend in September?", "how much of that was petrol?"], ["September", "$115.00"]),
        (["What did I spend in September?", "and without petrol?"], ["$342.00", "leaving out petrol"]),
        (["What did I spend on petrol in September?", "and the rest?"], ["$342.00", "leaving out petrol"]),
        (["What did I spend on petrol in September?", "show me those"], ["Motu Station", "Gull Fuel"]),
        (["How many purchases over $50 in September?", "and $75?"], ["2 transactions", "over $75.00"]),
    ],
)
def test_a_customers_follow_up_edits_the_last_query(ask, messages, said):
    says(ask("hana", *messages), *said)


def test_more_shows_the_rows_that_were_left(ask):
    first = "List all my transactions since 1 August"
    pages = [blocks(ask("hana", *messages), "Table")[0].rows for messages in ([first], [first, "more"])]
    assert [len(page) for page in pages] == [15, 2]
    assert [row[0] for row in pages[1]] == ["6 August 2026", "1 August 2026"]


@pytest.mark.parametrize("first", ["List my petrol purchases in September", "List all my purchases since 1 August"])
def test_more_at_the_end_of_a_list_says_so_and_starts_no_other(ask, first):
    reply = ask("hana", first, "more", "more")
    says(reply, "There are no more")
    assert blocks(reply, "Table") == []


def test_the_staffs_follow_ups_edit_it_too(rowan):
    chat = Chat(rowan, "operator@example.com", "rowan")
    says(chat.say("How many cards are active?"), "5 cards")
    assert blocks(chat.say("by product"), "Table")[0].rows == [["Classic Debit", "3"], ["Voyager Credit", "2"]]
    says(chat.say("how many of those expire next month?"), "2 cards", "active", "November 2026")
