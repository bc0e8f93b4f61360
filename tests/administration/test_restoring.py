"""What was revoked after a backup stays revoked, whatever has survived."""

import shutil
from contextlib import suppress

import pytest

from counterfoil.administration.backups import back_up
from counterfoil.administration.folders.starter import write_starter
from counterfoil.administration.restoring import restore
from counterfoil.base.errors import Conflict, CounterfoilError, NotFound, NotSignedIn
from counterfoil.identity.passwords import DEMO_PASSWORD
from counterfoil.identity.people import Person
from counterfoil.storage.database import DatabaseUnavailable
from tests.support.apps import ADMIN, OPERATOR, PRIYA, Chat, make_app
from tests.support.histories import audit_faults, make_history, tables_holding
from tests.support.people import make_bank

OLD, NEW = "an old password, leaked", "a new password, kept well"
ROLES = {"erased": "customer", "disabled": "customer", "reset": "customer", "demoted": "admin", "same": "operator"}


@pytest.fixture(scope="module")
def made_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    with app_in(folder / "first") as app:
        back_up_and_then_revoke(app, folder / "monday.backup")
    (folder / "first").rename(folder / "untouched")
    return folder


@pytest.fixture
def first(made_once):
    """The home in which `monday` was backed up, and much was then revoked."""
    shutil.rmtree(made_once / "first", ignore_errors=True)
    return shutil.copytree(made_once / "untouched", made_once / "first")


@pytest.fixture
def monday(made_once):
    return made_once / "monday.backup"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "tuesday.backup"


def app_in(home, url=None):
    return make_app(url or f"sqlite:///{home / 'counterfoil.db'}", home)


def back_up_and_then_revoke(app, file):
    console = app.banks.console_scope(make_bank(app.database).id)
    for name, role in ROLES.items():
        app.users.add(console, Person(f"Quokka {name}", role, f"{name}@example.com"))
        app.sign_in.passwords.reset(console, f"{name}@example.com", OLD)
    app.witness.catch_up()
    back_up(app.database, file, app.settings)
    app.personal_data.erase(console, "erased@example.com")
    app.users.disable(console, "disabled@example.com")
    app.sign_in.passwords.reset(console, "reset@example.com", NEW)
    app.users.add(console, Person("Another admin", "admin", "another@example.com"))
    app.users.set_role(console, "demoted@example.com", "operator")


def let_in(app, names=ROLES, password=OLD):
    found = []
    for name in names:
        with suppress(CounterfoilError):
            app.sign_in.with_password("larch", f"{name}@example.com", password)
            found.append(name)
    return found


def restored(app, file, **options):
    [bank] = restore(file, app.database, app.settings, app.clock, **options).banks
    assert audit_faults(app) == app.witness.faults(bank.slug) == []
    return bank


def lose_database(home):
    for part in home.glob("counterfoil.db*"):
        part.unlink()


@pytest.mark.parametrize(("lost", "is_new_home"), [("database", False), ("database", True), ("witness", True)])
def test_a_restore_revives_no_erased_customer_disabled_user_or_old_password(first, monday, tmp_path, lost, is_new_home):
    if lost == "database":
        lose_database(first)
    else:
        shutil.rmtree(first / "witness")
    with app_in(tmp_path if is_new_home else first) as app:
        bank = restored(app, monday)
        assert (bank.is_held, let_in(app), tables_holding(app, "erased@")) == (False, ["same"], set())


def test_with_nothing_left_to_ask_a_restore_is_refused_and_if_forced_lets_nobody_in(first, monday, tmp_path):
    shutil.rmtree(first)
    with app_in(tmp_path / "new") as app:
        with pytest.raises(Conflict, match=r"whom larch erased .* --replaces.* --revive-erased"):
            restored(app, monday)
        assert tables_holding(app, "erased@") == set()
        assert (restored(app, monday, may_revive=True).is_held, let_in(app)) == (True, [])
        for user in app.users.all(app.banks.console_scope(None)):  # as by the bank's site, or its identity provider
            with pytest.raises(CounterfoilError, match=r"paused|disabled"):
                app.sign_in.admit(app.banks.get("larch"), user, "provider")
    with app_in(tmp_path / "vouched") as app:
        assert (restored(app, monday, nothing_since=True).is_held, let_in(app)) == (False, list(ROLES))


def test_a_database_that_has_moved_can_be_named(first, monday, tmp_path):
    moved = shutil.move(first, tmp_path / "salvaged")
    with app_in(tmp_path / "new") as app:
        with pytest.raises(NotFound):
            restored(app, monday, replaces=str(tmp_path / "mistyped"))
        with pytest.raises(Conflict, match="no later state"):
            restored(app, monday, replaces=f"sqlite:///{moved}/mistyped.db")
        bank = restored(app, monday, replaces=f"sqlite:///{moved}/counterfoil.db")
        assert (bank.is_held, let_in(app)) == (False, ["same"])


def test_a_named_home_that_knows_nothing_of_the_bank_is_refused(first, monday, tmp_path):
    moved = shutil.move(first, tmp_path / "salvaged")
    with app_in(tmp_path / "new") as app:
        with pytest.raises(Conflict, match="no later state"):
            restored(app, monday, replaces=str(tmp_path))
        assert (restored(app, monday, replaces=str(moved)).is_held, let_in(app)) == (False, ["same"])


@pytest.mark.usefixtures("first")
def test_a_second_restore_honours_what_was_revoked_after_the_first(monday, tmp_path):
    with app_in(tmp_path / "second") as app:
        restored(app, monday)
        app.users.disable(app.banks.console_scope(None), "same@example.com")
    lose_database(tmp_path / "second")
    with app_in(tmp_path / "third") as app:
        assert (restored(app, monday).is_held, let_in(app)) == (False, [])


@pytest.mark.parametrize(("fate", "is_held"), [("stands", False), ("lost under a server", False), ("lost", True)])
def test_a_witness_of_postgresql_is_believed_only_if_it_watched_to_the_end(postgres, tmp_path, file, fate, is_held):
    """Once it has stopped, another replica may revoke more."""
    with app_in(tmp_path, url := postgres.create_database()) as app:
        back_up_and_then_revoke(app, file)
        app.witness.catch_up()
        if fate != "stands":
            postgres.drop_database(url)
        if fate == "lost under a server":
            with pytest.raises(DatabaseUnavailable):
                app.witness.watch()
    with app_in(tmp_path, postgres.create_database()) as app:
        assert (restored(app, file, may_revive=is_held).is_held, let_in(app)) == (is_held, [] if is_held else ["same"])
        assert tables_holding(app, "erased@") == set()


def test_an_erasure_is_repeated_whole_and_so_are_a_withdrawal_and_a_pause(kestrel, file, tmp_path):
    console, history = kestrel.banks.console_scope(None), make_history(kestrel, PRIYA, "quokka")
    Chat(kestrel, OPERATOR).say("Show customer Priya Sharma")
    cited = Chat(kestrel).say("what is the overdraft fee?").citations[0]
    back_up(kestrel.database, file, kestrel.settings)
    history.close_case()
    kestrel.personal_data.erase(console, PRIYA)
    kestrel.knowledge.library.withdraw(console, cited.document)
    kestrel.sign_in.passwords.reset(console, ADMIN, NEW)
    kestrel.banks.set_mode(console, "paused")
    with app_in(tmp_path / "new") as app:
        restored(app, file, replaces=kestrel.settings.database)
        assert tables_holding(app, "quokka") == tables_holding(app, "Sharma") == set()
        assert cited.document not in [each.document for each in Chat(app).say("what is the overdraft fee?").citations]
        assert app.banks.get("kestrel").settings.mode == "paused"
        with pytest.raises(NotSignedIn, match="wrong"):
            app.sign_in.with_password("kestrel", ADMIN, DEMO_PASSWORD)


def test_a_customer_whom_an_import_dropped_stays_out_until_one_lists_them(tmp_path, file):
    write_starter(folder := tmp_path / "larch")
    with (folder / "bank.toml").open("a") as settings:
        settings.write('\n[csv]\nexport = "complete"\n')
    listed = (folder / "users.csv").read_text()
    with_bo = f"{listed}bo@example.com,Bo Chen,customer,1980-01-02,C-1002\n"
    with app_in(tmp_path / "first") as app:
        (folder / "users.csv").write_text(with_bo)
        app.importer.import_folder(folder)
        app.witness.catch_up()
        back_up(app.database, file, app.settings)
        (folder / "users.csv").write_text(listed)
        app.importer.import_folder(folder, may_remove=lambda _: True)
    lose_database(tmp_path / "first")
    with app_in(tmp_path / "first") as app:
        assert restored(app, file).repeated["users_disabled"] == 1
        (folder / "users.csv").write_text(with_bo)
        app.importer.import_folder(folder)
        assert app.sign_in.scope_for(None, "bo@example.com").role == "customer"
