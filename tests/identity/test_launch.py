import pytest

from counterfoil.base.errors import Invalid
from tests.support.apps import ADMIN, OPERATOR, PRIYA, bearer, change_settings


@pytest.mark.parametrize("listed", [[], ["nobody@kestrel.local"], [OPERATOR]])
def test_a_pilot_that_would_serve_nobody_is_not_saved(kestrel, listed):
    with pytest.raises(Invalid, match="matches no customer"):
        kestrel.launch.choose(kestrel.banks.console_scope(None), "pilot", listed)

    assert kestrel.banks.only(None).settings.mode == "live"


def test_the_entries_that_match_nobody_are_named(kestrel):
    chosen = kestrel.launch.choose(kestrel.banks.console_scope(None), "pilot", [PRIYA.upper(), "C-404"])

    assert chosen.unmatched == ("C-404",)


def test_a_folders_pilot_that_serves_nobody_is_warned_of(kestrel, client):
    change_settings(kestrel, mode="pilot", pilot=["C-404"])

    assert "matches no customer" in client.get("/api/v1/warnings", headers=bearer(kestrel, ADMIN)).text
