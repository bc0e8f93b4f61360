import hmac
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from counterfoil.audit.seals import Seals
from counterfoil.base.errors import Invalid, NotSignedIn
from counterfoil.base.settings import Settings
from counterfoil.identity.keys import Keys, WrongSecretKey
from counterfoil.identity.sign_in import SignIn
from counterfoil.identity.tables import secret_key
from tests.support.people import make_bank

OLD, NEW = "the first secret of all", "the secret that follows"


@pytest.fixture
def load(tmp_path, database):
    return lambda **settings: Keys.load(Settings(home=tmp_path / "home", **settings), database)


def test_processes_that_start_together_make_one_private_key_file(load, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        derived = set(pool.map(lambda _: load().derive("x"), range(8)))
    [file] = (tmp_path / "home").iterdir()
    assert len(derived) == 1
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_the_key_files_text_serves_as_the_variable(load, tmp_path):
    assert load().derive("x") == load(secret_key=(tmp_path / "home/secret.key").read_text()).derive("x")


def test_each_purpose_has_its_own_key(keys):
    assert keys.derive("one") != keys.derive("another")


def test_another_key_is_refused_with_the_cause(load):
    load(secret_key=OLD)
    with pytest.raises(WrongSecretKey, match="made with another secret key than the one in COUNTERFOIL_SECRET_KEY"):
        load(secret_key=NEW)
    with pytest.raises(WrongSecretKey):
        load(secret_key=NEW, previous_secret_key="neither is this the old one")


def test_a_lost_key_file_is_not_replaced(load, tmp_path):
    load(secret_key=OLD)
    with pytest.raises(WrongSecretKey, match=r"secret\.key is missing"):
        load()
    assert not (tmp_path / "home").exists()


def test_a_short_secret_is_refused(load):
    with pytest.raises(Invalid, match="shorter than"):
        load(secret_key="hunter2")


def test_old_tokens_last_while_the_previous_key_is_given(load, database, clock, bank):
    old = load(secret_key=OLD)
    token = SignIn(database, clock, old).visitor(bank.id)
    during = load(secret_key=NEW, previous_secret_key=OLD)
    after = load(secret_key=NEW)

    assert SignIn(database, clock, during).scope_of(token).role == "visitor"
    with pytest.raises(NotSignedIn):
        SignIn(database, clock, after).scope_of(token)
    with pytest.raises(WrongSecretKey):
        load(secret_key=OLD)
    assert after.signer.public_keys == (old.signer.public_key, after.signer.public_key)


def test_the_lasting_key_and_unsealed_entries_outlast_a_rotation(load, database, clock):
    old = load(secret_key=OLD)
    make_bank(database)
    load(secret_key=NEW, previous_secret_key=OLD)
    after = load(secret_key=NEW)
    assert after.lasting == old.lasting != Keys(NEW).lasting
    assert Seals(database, clock, after.signer).verify("larch").valid


def test_entries_without_a_mark_are_taken_on_trust_only_at_the_upgrade(load, database, clock):
    keys = load(secret_key=OLD)
    seals, database.audit_keys = Seals(database, clock, keys.signer), ()
    make_bank(database)
    load(secret_key=OLD)
    assert not seals.verify("larch").valid
    with database.write() as connection:
        connection.execute(update(secret_key).values(proof=hmac.digest(keys.derive("proof"), b"[]", "sha256").hex()))
    load(secret_key=OLD)
    assert seals.verify("larch").valid
