import numpy as np
from sqlalchemy import select, update

from counterfoil.knowledge.tables import vectors
from tests.support.documents import fee_schedule, markdown
from tests.support.encoders import shared_encoders


def test_only_a_changed_clause_is_embedded_again(library, admin):
    library.add(admin, [markdown(fee_schedule(), effective="2026-01-01")])

    batch = library.prepare(admin.bank, [markdown(fee_schedule(wire="$35"), effective="2026-06-01")])

    assert ["$35" in text for text in batch.vectors] == [True]


def test_another_encoders_vectors_are_never_used(library, admin, database):
    library.add(admin, [markdown(fee_schedule())])
    with database.write() as connection:
        connection.execute(update(vectors).values(encoder="an-earlier-encoder", vector=bytes(16)))
    clauses, embedder = library.in_force(admin), shared_encoders().embedder()

    found = library.vectors(admin, clauses)

    assert np.allclose(found, embedder.embed([clause.search_text for clause in clauses]), atol=0.01)
    with database.read() as connection:
        assert connection.scalars(select(vectors.c.encoder)).all().count(embedder.name) == len(clauses)
