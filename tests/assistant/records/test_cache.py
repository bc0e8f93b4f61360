"""Ines gets 200 more purchases, which are kept between turns."""

import pytest

from tests.support.desks import import_rowan
from tests.support.replies import says
from tests.support.rowan_chats import chat_of

AT_THE_DELI = "how much have I spent at Oak Deli?"


def import_with_lunches(app, folder, shop_of_the_last="Oak Deli"):
    shops = [*["Oak Deli"] * 199, shop_of_the_last]
    rows = (
        f"L-{n},INES-1,2026-{9 + n % 2:02}-10,-2,purchase,{shop},dining,,posted,,\n" for n, shop in enumerate(shops)
    )
    import_rowan(app, folder, **{"\nT-1,": f"\n{''.join(rows)}T-1,"})


@pytest.fixture
def chat(rowan, tmp_path):
    import_with_lunches(rowan, tmp_path)
    chat = chat_of(rowan)
    says(chat.say(AT_THE_DELI), "£400.00")
    assert rowan.skills.services.record_cache.histories
    return chat


def test_a_shorter_period_gets_only_its_own_rows(chat):
    says(chat.say("how much did I spend at Oak Deli in September?"), "£200.00")


def test_a_row_that_an_import_corrects_counts_at_once_though_the_balance_stays(chat, rowan, tmp_path):
    import_with_lunches(rowan, tmp_path, shop_of_the_last="Elm Bakery")
    says(chat.say(AT_THE_DELI), "£398.00")


def test_a_transfer_counts_at_once(chat):
    question = "show my transactions of more than £123 and less than £124"
    assert "£123.45" not in chat.say(question).text
    chat.approve(chat.say("move £123.45 to savings"))
    says(chat.say(question), "£123.45")


def test_a_kept_history_is_still_recorded_as_a_read(chat):
    assert "INES-1" in {read.account for read in chat.say(AT_THE_DELI).reads}


def test_a_duplicate_that_an_import_corrects_is_no_longer_found(rowan, tmp_path):
    def duplicates_with(second_shop):
        rows = [
            f"D-{n},INES-1,2026-10-12,-77,purchase,{shop},dining,,posted,,\n"
            for n, shop in enumerate(["Oak Deli", second_shop])
        ]
        import_rowan(rowan, tmp_path, **{"\nT-1,": f"\n{''.join(rows)}T-1,"})
        return chat_of(rowan).say("do I have any duplicate payments?").text

    assert "£77.00" in duplicates_with("Oak Deli")
    assert "£77.00" not in duplicates_with("Elm Bakery")
