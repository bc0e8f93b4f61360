"""Fee rules, dated. A rule gives a verdict only on words that somebody confirmed it against."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import select

from counterfoil.banking.fee_rules import FeeRule
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.knowledge import tables
from counterfoil.knowledge.catalogue import Catalogue, Status
from counterfoil.knowledge.clauses import Clause, Passage, Version
from counterfoil.knowledge.published_documents import PublishedDocuments, Upcoming
from counterfoil.knowledge.rule_checks import RuleFigure, locate_figures, supporting
from counterfoil.knowledge.sections import did_you_mean, fold, section_names
from counterfoil.storage.database import Database


@dataclass(frozen=True, slots=True)
class StoredRule:
    id: str
    rule: FeeRule
    number: int
    imported: bool
    withdrawn: bool
    confirmed_on: frozenset[str]
    """The ids of the versions that it was confirmed against."""

    @property
    def starts(self) -> date:
        return self.rule.effective or date.min


@dataclass(frozen=True, slots=True)
class RuleInForce:
    rule: FeeRule
    passages: tuple[Passage, ...]
    """From the version of the day asked about. Empty if that has no such public section."""
    suspended: bool
    """If so, quote the passages and give no verdict."""


@dataclass(frozen=True, slots=True)
class RuleCheck:
    """A rule beside the words of its section in one version."""

    version: Version | None
    clauses: tuple[Clause, ...]
    figures: tuple[RuleFigure, ...]
    fault: str | None
    starts: date | None = None
    """The first day of the rule as it would be saved, which may be later than the one asked for."""
    fits_from: date | None = None
    """Where it has a fault: the date of a later version that does bear it out."""


@dataclass(frozen=True, slots=True)
class Suspension:
    since: date
    until: date | None
    """The first day that it no longer covers."""
    version: Version | None
    passages: tuple[Passage, ...]
    """What the section says in that version."""
    reason: str
    can_confirm: bool
    """False where it takes a new rule."""

    def is_over(self, today: date) -> bool:
        return self.until is not None and self.until <= today


@dataclass(frozen=True, slots=True)
class RuleStanding:
    id: str
    rule: FeeRule
    status: Status
    suspended: bool
    """Today, or on its first day if that is still to come."""
    suspensions: tuple[Suspension, ...]

    def warning(self, suspension: Suspension) -> str:
        cure = f"{'Confirm it, or add' if suspension.can_confirm else 'Add'} a new rule from that day."
        return (
            f"The fee rule for {self.rule.product} gives no verdict from {suspension.since}. {suspension.reason} {cure}"
        )


class FeeRuleReads:
    """Reads the rules against the documents, which may include drafts."""

    def __init__(self, database: Database, documents: PublishedDocuments) -> None:
        self._database = database
        self._documents = documents

    def in_force(self, scope: Scope, product: str, day: date) -> RuleInForce | None:
        """The product's fee for a period."""
        scope.require(Permission.READ_PUBLIC_DOCUMENTS)
        stored = _on(self._timelines(scope, product).get((), []), day)
        return self._applied(scope, stored, day) if stored else None

    def in_force_for_items(self, scope: Scope, product: str, day: date) -> list[RuleInForce]:
        """The product's fees that are charged for each withdrawal, transfer or the like."""
        scope.require(Permission.READ_PUBLIC_DOCUMENTS)
        found = (_on(timeline, day) for items, timeline in self._timelines(scope, product).items() if items)
        return [self._applied(scope, stored, day) for stored in found if stored]

    def changes_to(self, scope: Scope, found: RuleInForce, after: date) -> list[Upcoming]:
        """What the published versions after that day do to the clauses that the rule cites, the soonest first."""
        if not self._documents.catalogue(scope).after(found.rule.document, after):
            return []
        clauses = (self._documents.clause(scope, passage.clause) for passage in found.passages)
        changes = (self._documents.upcoming(scope, clause, after) for clause in clauses)
        return sorted(filter(None, changes), key=lambda change: change.effective)

    def passages(self, scope: Scope, product: str, day: date) -> tuple[Passage, ...]:
        """What the product's section said that day, even if the day is before its first rule."""
        if found := self.in_force(scope, product, day):
            return found.passages
        for first in self._timelines(scope, product).get((), [])[:1]:
            version = self._documents.catalogue(scope).on(first.rule.document, day)
            outdated = self._documents.outdated(scope) if day >= scope.today else frozenset()
            clauses = self._check(scope, first.rule, version).clauses
            return tuple(replace(clause, is_outdated=clause.id in outdated).cite() for clause in clauses)
        return ()

    def products(self, scope: Scope) -> list[str]:
        """Those that have a rule."""
        scope.require(Permission.READ_PUBLIC_DOCUMENTS)
        return sorted(
            {fold(one.rule.product): one.rule.product for one in self._stored(scope) if not one.withdrawn}.values()
        )

    def ids(self, scope: Scope) -> set[str]:
        scope.require(Permission.MANAGE_DOCUMENTS)
        return {stored.id for stored in self._stored(scope)}

    def standings(self, scope: Scope) -> list[RuleStanding]:
        """Every rule that holds on some day, by product and date."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        return self._standings(scope, self._documents.catalogue(scope))

    def warnings(self, scope: Scope, documents: Collection[str] | None = None) -> list[str]:
        """A sentence for each present or coming suspension, of every rule or of those on these documents."""
        return warnings_of(
            [one for one in self.standings(scope) if documents is None or one.rule.document in documents], scope.today
        )

    def _timelines(self, scope: Scope, product: str) -> dict[tuple[str, ...], list[StoredRule]]:
        by_fee = defaultdict(list)
        for stored in self._stored(scope, product):
            by_fee[stored.rule.charged_for].append(stored)
        return {items: _timeline(rules) for items, rules in by_fee.items()}

    def _applied(self, scope: Scope, stored: StoredRule, day: date) -> RuleInForce:
        catalogue = self._documents.catalogue(scope)
        check = self._check(scope, stored.rule, catalogue.on(stored.rule.document, day))
        suspended = bool(check.fault) or not self._is_confirmed(scope, catalogue, stored, check.version)
        if day >= scope.today and (outdated := self._documents.outdated(scope) & {one.id for one in check.clauses}):
            marked = (replace(clause, is_outdated=clause.id in outdated) for clause in check.clauses)
            return RuleInForce(stored.rule, tuple(clause.cite() for clause in marked), True)
        cited = check.clauses if suspended else supporting(stored.rule, check.clauses, check.figures)
        return RuleInForce(stored.rule, tuple(clause.cite() for clause in cited), suspended)

    def _standings(self, scope: Scope, catalogue: Catalogue) -> list[RuleStanding]:
        by_product = defaultdict(list)
        for stored in self._stored(scope):
            by_product[fold(stored.rule.product), stored.rule.charged_for].append(stored)
        standings = []
        for _, rules in sorted(by_product.items()):
            timeline = _timeline(rules)
            for stored, following in zip(timeline, [*timeline[1:], None], strict=False):
                ends = following.starts if following else None
                suspensions = tuple(self._suspensions(scope, catalogue, stored, ends))
                over, day = ends and ends <= scope.today, max(scope.today, stored.starts)
                status: Status = "superseded" if over else "upcoming" if day > scope.today else "in_force"
                suspended = any(one.since <= day < (one.until or date.max) for one in suspensions)
                standings.append(RuleStanding(stored.id, stored.rule, status, suspended, suspensions))
        return standings

    def _suspensions(
        self, scope: Scope, catalogue: Catalogue, stored: StoredRule, ends: date | None
    ) -> Iterator[Suspension]:
        rule = stored.rule
        dates = [version.effective for version in catalogue.timeline(rule.document)]
        first = rule.effective or min([*dates, scope.today])
        days = [day for day in sorted({first, *dates}) if first <= day < (ends or date.max)]
        for day, until in zip(days, [*days[1:], ends], strict=False):
            check = self._check(scope, rule, catalogue.on(rule.document, day))
            passages = tuple(clause.cite() for clause in check.clauses)
            if check.fault:
                yield Suspension(day, until, check.version, passages, check.fault, can_confirm=False)
            elif not self._is_confirmed(scope, catalogue, stored, check.version):
                title = _title(catalogue, rule)
                reason = f'The words of "{rule.section}" in {title} are not those it was confirmed against.'
                yield Suspension(day, until, check.version, passages, reason, can_confirm=True)

    def _checks_from(self, scope: Scope, catalogue: Catalogue, rule: FeeRule) -> list[RuleCheck]:
        """Against the version of its first day, and then each later one."""
        day = rule.effective or scope.today
        if not catalogue.history(rule.document):
            hint = did_you_mean(rule.document, catalogue.documents)
            return [RuleCheck(None, (), (), f'There is no document named "{rule.document}".{hint}')]
        versions = filter(None, (catalogue.on(rule.document, day), *catalogue.after(rule.document, day)))
        return [self._check(scope, rule, version) for version in versions] or [self._check(scope, rule, None)]

    def _check(self, scope: Scope, rule: FeeRule, version: Version | None) -> RuleCheck:
        if not version:
            title = _title(self._documents.catalogue(scope), rule)
            return RuleCheck(None, (), (), f"No version of {title} is in force.")
        clauses = self._documents.section(scope, version, rule.section).public_clauses
        figures = tuple(locate_figures(rule, clauses, scope.bank.settings))
        where = f"{version.title} of {version.effective}"
        fault = None
        if not clauses:
            public = [clause for clause in self._documents.clauses_of(scope, version) if clause.audience == "public"]
            hint = did_you_mean(rule.section, section_names(public))
            fault = f'There is no public section "{rule.section}" in {where}.{hint}'
        elif missing := [figure.in_words(scope.bank.settings) for figure in figures if not figure.clauses]:
            fault = f'"{rule.section}" in {where} does not state {" or ".join(missing)}.'
        return RuleCheck(version, clauses, figures, fault)

    def _is_confirmed(self, scope: Scope, catalogue: Catalogue, stored: StoredRule, version: Version | None) -> bool:
        def digest(version: Version) -> str:
            return self._documents.section(scope, version, stored.rule.section).digest

        confirmed = (catalogue.by_id[id_] for id_ in stored.confirmed_on if id_ in catalogue.by_id)
        return version is not None and digest(version) in map(digest, confirmed)

    def _stored(self, scope: Scope, product: str | None = None) -> list[StoredRule]:
        """In the order of saving."""
        rules, confirmations = tables.rules, tables.confirmations
        query = select(rules, confirmations.c.version_id).outerjoin(confirmations)
        query = query.where(rules.c.bank_id == scope.bank.id).order_by(rules.c.number)
        if product is not None:
            query = query.where(rules.c.product_key == fold(product))
        with self._database.read() as connection:
            rows = connection.execute(query).all()
        return [
            StoredRule(
                row.id,
                FeeRule.model_validate(row.rule),
                row.number,
                row.imported,
                withdrawn=row.withdrawn_at is not None,
                confirmed_on=frozenset(other.version_id for other in rows if other.id == row.id and other.version_id),
            )
            for row in {row.id: row for row in rows}.values()
        ]


def warnings_of(standings: Sequence[RuleStanding], today: date) -> list[str]:
    return [one.warning(pause) for one in standings for pause in one.suspensions if not pause.is_over(today)]


def _title(catalogue: Catalogue, rule: FeeRule) -> str:
    return next((version.title for version in catalogue.timeline(rule.document)[-1:]), rule.document)


def _timeline(rules: Sequence[StoredRule]) -> list[StoredRule]:
    """One product's rules that hold on some day: of two with one date, the one saved last."""
    standing = {stored.starts: stored for stored in rules if not stored.withdrawn}
    return [standing[day] for day in sorted(standing)]


def _on(timeline: Sequence[StoredRule], day: date) -> StoredRule | None:
    return next((stored for stored in reversed(timeline) if stored.starts <= day), None)
