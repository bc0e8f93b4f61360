from hashlib import sha256

from sqlalchemy import insert, select

from counterfoil.administration.erased_names import ErasedNames
from counterfoil.administration.tables import erased_names
from counterfoil.identity.keys import Keys
from tests.support.apps import SECRET_KEY, make_app
from tests.support.people import make_bank


def test_an_erased_id_is_known_only_with_the_key_even_if_stored_plain_or_rotated(database, database_url, tmp_path):
    plain, new = sha256(b"larch/holder/c-7").hexdigest(), "the secret that follows"
    make_bank(database)
    with database.write() as connection:
        connection.execute(insert(erased_names).values(bank_id="larch", digest=plain))
    with make_app(database_url, tmp_path):
        pass
    rotated = make_app(database_url, tmp_path, secret_key=new, previous_secret_key=SECRET_KEY)
    with rotated, database.read() as connection:
        assert plain not in str(connection.execute(select(erased_names)).all())
        assert ErasedNames(connection, "larch", rotated.keys).has_holder("C-7")
        assert not ErasedNames(connection, "larch", Keys(new)).has_holder("C-7")
