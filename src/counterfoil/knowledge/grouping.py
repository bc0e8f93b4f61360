"""Sorts unanswered questions into groups of one meaning."""

import numpy as np
from sqlalchemy import Connection, select

from counterfoil.base.clock import Clock
from counterfoil.base.ids import new_id
from counterfoil.identity.scope import Bank
from counterfoil.knowledge import store
from counterfoil.knowledge.tables import question_groups as groups
from counterfoil.knowledge.tables import questions
from counterfoil.knowledge.vectors import STORED_AS
from counterfoil.language.encoders import Encoders, Vectors
from counterfoil.storage.database import Database

LEAST_SIMILARITY = 0.72
_AT_ONCE = 100
_SAMPLE = 20


class Grouping:
    def __init__(self, database: Database, clock: Clock, encoders: Encoders) -> None:
        self._database = database
        self._clock = clock
        self._encoders = encoders

    def catch_up(self, bank: Bank) -> None:
        """Embeds outside the write, a few at a time, so that chat never waits for it."""
        while waiting := self._ungrouped(bank):
            embedder = self._encoders.embedder(bank.settings.languages)
            self._recompute_stale(bank)
            embedded = dict(zip(waiting, embedder.embed(list(waiting.values())), strict=True))
            with self._database.write() as connection:
                store.take_turn(connection, bank.id)
                still_waiting = self._ungrouped(bank)
                self._assign(
                    connection, bank, embedder.name, {id_: embedded[id_] for id_ in embedded if id_ in still_waiting}
                )

    def _ungrouped(self, bank: Bank) -> dict[str, str]:
        query = select(questions.c.id, questions.c.text).where(
            questions.c.bank_id == bank.id, questions.c.group_id.is_(None)
        )
        with self._database.read() as connection:
            return {
                row.id: row.text for row in connection.execute(query.order_by(questions.c.asked_at).limit(_AT_ONCE))
            }

    def _recompute_stale(self, bank: Bank) -> None:
        """The groups made with another encoder, or from questions that were since erased."""
        embedder = self._encoders.embedder(bank.settings.languages)
        stale = select(groups.c.id).where(groups.c.bank_id == bank.id, groups.c.encoder.is_distinct_from(embedder.name))
        with self._database.read() as connection:
            samples = {
                id_: connection.scalars(
                    select(questions.c.text).where(questions.c.group_id == id_).limit(_SAMPLE)
                ).all()
                for id_ in connection.scalars(stale).all()
            }
        for id_, texts in samples.items():
            if texts:
                vector_sum = embedder.embed(texts).sum(axis=0).astype(STORED_AS).tobytes()
                with self._database.write() as connection:
                    connection.execute(
                        groups.update().where(groups.c.id == id_).values(encoder=embedder.name, vector_sum=vector_sum)
                    )

    def _assign(self, connection: Connection, bank: Bank, encoder: str, embedded: dict[str, Vectors]) -> None:
        if not embedded:
            return
        query = select(groups.c.id, groups.c.vector_sum).where(groups.c.bank_id == bank.id, groups.c.encoder == encoder)
        known = connection.execute(query).all()
        ids = [row.id for row in known]
        sums = np.zeros((len(known) + len(embedded), len(next(iter(embedded.values())))), STORED_AS)
        for index, row in enumerate(known):
            sums[index] = np.frombuffer(row.vector_sum, STORED_AS)
        lengths = np.maximum(np.linalg.norm(sums, axis=1), 1e-9)

        for question_id, vector in embedded.items():
            similarity = sums @ vector / lengths
            index = int(similarity.argmax())
            if similarity[index] < LEAST_SIMILARITY:
                index = len(ids)
                ids.append(new_id("grp"))
                connection.execute(
                    groups.insert().values(
                        id=ids[index], bank_id=bank.id, status="open", encoder=encoder, created_at=self._clock.now()
                    )
                )
            sums[index] += vector
            lengths[index] = np.linalg.norm(sums[index])
            this_group = groups.update().where(groups.c.id == ids[index])
            connection.execute(this_group.values(vector_sum=sums[index].tobytes()))
            # A question that goes unanswered again shows that the approved answer doesn't reach it.
            connection.execute(this_group.where(groups.c.status == "answered").values(status="open"))
            connection.execute(questions.update().where(questions.c.id == question_id).values(group_id=ids[index]))
