"""Carries what a version newly keeps for staff into those that were scheduled before it, as if they had inherited."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date

from counterfoil.base.ids import new_id
from counterfoil.knowledge.catalogue import Catalogue
from counterfoil.knowledge.clauses import Clause, Version
from counterfoil.knowledge.matching import kept_for_staff_since
from counterfoil.knowledge.uploads import Prepared, clause_id


def closed_with(
    new: Prepared, catalogue: Catalogue, today: date, clauses_of: Callable[[Version], Sequence[Clause]]
) -> Iterator[tuple[Version, list[Clause]]]:
    """A copy of each scheduled version that would open it again. `catalogue` is from before the new one."""
    ours, day = new.version, max(today, new.version.effective)
    holding = catalogue.on(ours.document, day)
    if holding and holding.effective > ours.effective:
        return
    closes_all = ours.audience == "staff" and not (holding and holding.audience == "staff")
    sections = [name for name in ours.staff_sections if not (holding and name in holding.staff_sections)]
    for later in catalogue.after(ours.document, day):
        clauses = clauses_of(later)
        public = {clause.id for clause in clauses if clause.audience == "public"}
        opened_on_purpose = kept_for_staff_since(clauses, [clauses_of(holding)] if holding else [])
        closed = public if closes_all else public & (kept_for_staff_since(clauses, [new.clauses]) - opened_on_purpose)
        if not closed or (ours.audience == "staff" and not closes_all):
            continue
        copy = replace(
            later,
            id=new_id("ver"),
            audience="staff" if closes_all else later.audience,
            staff_sections=tuple(dict.fromkeys([*later.staff_sections, *sections])),
            origin="upload" if later.origin == "import" else later.origin,  # or the next import would undo it
        )
        kept = [replace(one, audience="staff") if one.id in closed else one for one in clauses]
        yield copy, [replace(one, id=clause_id(copy.id, one.position), version_id=copy.id) for one in kept]
