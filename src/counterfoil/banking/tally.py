"""What a load changes, and what it finds amiss."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from counterfoil.base.money import Money
from counterfoil.base.periods import Period

MOST_NAMED = 10
_FEW = 20


@dataclass(frozen=True, slots=True)
class Mismatch:
    account: str
    days: Period
    amount: Money
    """The export's figure, less what the rows come to."""


@dataclass
class Tally:
    """Each counter is by kind of record."""

    changed: Counter[str] = field(default_factory=Counter)
    removed: Counter[str] = field(default_factory=Counter)
    stored: Counter[str] = field(default_factory=Counter)
    """How many were in use before, of the kinds that lose some. Holds lapse every night, and are not counted."""
    first_removed: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    mismatches: int = 0
    first_mismatches: list[Mismatch] = field(default_factory=list)
    mended: int = 0
    """Accounts whose balance an earlier release had wrong."""
    unsure_statements: int = 0
    missed_days: Period | None = None
    unproven_accounts: int = 0
    unproven_days: Period | None = None
    """Those that the export doesn't span, which became a gap for so many accounts without a balance."""
    stray_days: Period | None = None
    """Those at the start of a first export that have only back-dated rows."""
    later_days: Period | None = None
    """What the records have beyond the end of an export that is older than they are."""
    is_behind: bool = False
    """Whether its figures or files show it to be older, where its dates don't."""
    passed_over: int = 0
    """The stored people and cards of which that export says something else."""

    def remove(self, kind: str, name: str) -> None:
        self.removed[kind] += 1
        if self.removed[kind] <= MOST_NAMED:
            self.first_removed[kind].append(name)

    def mismatch(self, found: Mismatch) -> None:
        self.mismatches += 1
        if self.mismatches <= MOST_NAMED:
            self.first_mismatches.append(found)

    @property
    def sweeping(self) -> list[str]:
        """The kinds that lose so many that the export may have been cut short."""
        return [kind for kind, stored in self.stored.items() if self.removed[kind] > max(_FEW, stored / 10)]
