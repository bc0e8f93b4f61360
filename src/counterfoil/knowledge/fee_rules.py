from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, select

from counterfoil.audit.log import AuditLog
from counterfoil.banking.cores import Cores
from counterfoil.banking.fee_rules import FeeRule
from counterfoil.banking.tables import accounts
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, Invalid, NotFound
from counterfoil.base.ids import new_id
from counterfoil.identity.banks import Banks
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.knowledge import store, tables
from counterfoil.knowledge.clauses import Version
from counterfoil.knowledge.fee_rule_reads import (
    FeeRuleReads,
    RuleCheck,
    RuleStanding,
    StoredRule,
    Suspension,
    warnings_of,
)
from counterfoil.knowledge.published_documents import PublishedDocuments
from counterfoil.knowledge.rule_checks import misplaced_in
from counterfoil.knowledge.rule_history import first_free_day
from counterfoil.knowledge.sections import did_you_mean, fold
from counterfoil.storage.database import Database
from counterfoil.storage.revisions import require_unchanged, revision_of


class FeeRules(FeeRuleReads):
    """The fee rules, and the changes to them."""

    def __init__(self, database: Database, clock: Clock, documents: PublishedDocuments) -> None:
        super().__init__(database, documents)
        self._clock = clock
        self._banks = Banks(database, clock)
        self._audit = AuditLog(database, clock)

    def check(self, scope: Scope, rule: FeeRule) -> RuleCheck:
        """What saving it would come to. It changes nothing."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        rule.check_amounts(scope.bank.settings.currency)
        if not fold(rule.product) or not fold(rule.product).isprintable():
            raise Invalid(f"{rule.product!r} can't name a product. Write it as the accounts have it.")
        rule = rule.model_copy(update={"effective": first_free_day(rule, self.standings(scope), scope.today)})
        first, *later = (
            _with_roles(scope, each) for each in self._checks_from(scope, self._documents.catalogue(scope), rule)
        )
        fitting = (check.version.effective for check in later if first.fault and check.version and not check.fault)
        fits_from, fault = next(fitting, None), self._unknown_product(scope, rule) or first.fault
        if fits_from:
            fault = f"{fault} The version from {fits_from} bears it out, so start the rule on that day."
        return replace(first, fault=fault, starts=rule.effective, fits_from=fits_from)

    def save(self, scope: Scope, rule: FeeRule, revision: int | None = None) -> RuleStanding:
        """It must pass `check`, and starts when that says."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        with self._database.write() as connection:
            store.take_turn(connection, scope.bank.id)
            require_unchanged(revision, self.revision(scope))
            check = self.check(scope, rule)
            if check.fault:
                raise Invalid(check.fault)
            rule = rule.model_copy(update={"effective": check.starts})
            rivals = [stored for stored in self._rivals(scope, rule) if not stored.withdrawn]
            is_saved = rivals and rivals[-1].rule == rule
            rule_id = rivals[-1].id if is_saved else self._insert(connection, scope, rule, imported=False)
            self._confirm(connection, scope, rule_id, check.version)
        return self.standing(scope, rule_id)

    def revision(self, scope: Scope) -> int:
        return revision_of(sorted(stored.id for stored in self._stored(scope) if not stored.withdrawn))

    def products_held(self, scope: Scope) -> list[str]:
        """Those of the bank's accounts. None is known where the bank's own core keeps them."""
        scope.require(Permission.MANAGE_DOCUMENTS)
        if not Cores.is_stored_here(scope.bank):
            return []
        with self._database.read() as connection:
            return sorted(connection.scalars(select(accounts.c.product).filter_by(bank_id=scope.bank.id).distinct()))

    def import_rules(self, scope: Scope, rules: Sequence[FeeRule]) -> list[str]:
        """Call it after the folder's documents are published. Gives a warning for each rule without a verdict.

        A rule that was imported before is left alone, so importing again neither confirms it nor undoes a mending.
        """
        scope.require(Permission.MANAGE_DOCUMENTS)
        doubts = []
        with self._database.write() as connection:
            store.take_turn(connection, scope.bank.id)
            catalogue = store.catalogue(connection, scope.bank.id)  # not the cached one: this write may roll back
            for rule in {(fold(rule.product), rule.charged_for, rule.effective): rule for rule in rules}.values():
                rule.check_amounts(scope.bank.settings.currency)
                rivals = self._rivals(scope, rule)
                imported = [stored for stored in rivals if stored.imported]
                if any(stored.rule == rule for stored in imported[-1:] + rivals[-1:]):
                    continue
                checks = self._checks_from(scope, catalogue, rule)
                check = next((check for check in checks if not check.fault), checks[0])
                if doubt := misplaced_in(check.figures, scope.bank.settings):
                    doubts.append(f'Check the fee rule for {rule.product} against "{rule.section}". {doubt}')
                rule_id = self._insert(connection, scope, rule, imported=True)
                self._confirm(connection, scope, rule_id, None if check.fault else check.version)
            return [*warnings_of(self._standings(scope, catalogue), scope.today), *doubts]

    def standing(self, scope: Scope, rule_id: str) -> RuleStanding:
        if found := next((standing for standing in self.standings(scope) if standing.id == rule_id), None):
            return found
        raise NotFound("There is no such fee rule. It may have been mended or withdrawn.")

    def next_to_confirm(self, scope: Scope, product: str) -> tuple[RuleStanding, Suspension, Version] | None:
        """The product's present or coming suspension that is first by date, or else a past one."""
        standings = [one for one in self.standings(scope) if fold(one.rule.product) == fold(product)]
        if not standings:
            raise NotFound(f'There is no fee rule for "{product}".{did_you_mean(product, self.products(scope))}')
        waiting = [(one, pause) for one in standings for pause in one.suspensions]
        for standing, pause in sorted(waiting, key=lambda pair: pair[1].is_over(scope.today)):
            if pause.can_confirm and pause.version:
                return standing, pause, pause.version
        if warnings := warnings_of(standings, scope.today):
            raise Conflict(warnings[0])
        return None

    def confirm(self, scope: Scope, rule_id: str, version_number: int) -> RuleStanding:
        """The caller vouches that the rule says what its section says in that version of its document."""
        rule = self.standing(scope, rule_id).rule
        check = self._check(scope, rule, self._documents.catalogue(scope).numbered(rule.document, version_number))
        if check.fault:
            raise Conflict(f"{check.fault} Add a new rule instead.")
        with self._database.write() as connection:
            self._confirm(connection, scope, rule_id, check.version)
        return self.standing(scope, rule_id)

    def withdraw(self, scope: Scope, rule_id: str) -> None:
        """With the rules of that date which it mended, so that no known mistake comes back."""
        rule = self.standing(scope, rule_id).rule
        with self._database.write() as connection:
            these = tables.rules.c.id.in_([one.id for one in self._rivals(scope, rule) if not one.withdrawn])
            connection.execute(tables.rules.update().where(these).values(withdrawn_at=self._clock.now()))
            self._audit.record(scope, "rule.withdrawn", rule_id, product=rule.product)
            self._banks.touch(scope)

    def _unknown_product(self, scope: Scope, rule: FeeRule) -> str | None:
        held = self.products_held(scope)
        for product in (rule.product, *(other for condition in rule.conditions for other in condition.products)):
            if held and fold(product) not in map(fold, held):
                cure = did_you_mean(product, held) or " Write it as the accounts have it."
                return f'No account has the product "{product}".{cure}'
        return None

    def _rivals(self, scope: Scope, rule: FeeRule) -> list[StoredRule]:
        of_its_date = (
            stored for stored in self._stored(scope, rule.product) if stored.rule.effective == rule.effective
        )
        return [stored for stored in of_its_date if stored.rule.charged_for == rule.charged_for]

    def _insert(self, connection: Connection, scope: Scope, rule: FeeRule, *, imported: bool) -> str:
        rule_id, written = new_id("rule"), rule.model_dump(mode="json", exclude_defaults=True)
        connection.execute(
            tables.rules.insert().values(
                id=rule_id,
                bank_id=scope.bank.id,
                product_key=fold(rule.product),
                number=len(self._stored(scope, rule.product)) + 1,
                rule=written,
                imported=imported,
                created_at=self._clock.now(),
            )
        )
        self._audit.record(scope, "rule.saved", rule_id, rule=written)
        self._banks.touch(scope)
        return rule_id

    def _confirm(self, connection: Connection, scope: Scope, rule_id: str, version: Version | None) -> None:
        if not version:
            return
        insert = self._database.insert(tables.confirmations).values(
            rule_id=rule_id,
            version_id=version.id,
            bank_id=scope.bank.id,
            confirmed_at=self._clock.now(),
            confirmed_by=scope.user_id,
        )
        if connection.scalar(insert.on_conflict_do_nothing().returning(tables.confirmations.c.rule_id)):
            self._audit.record(scope, "rule.confirmed", rule_id, document=version.document, version=version.number)
            self._banks.touch(scope)


def _with_roles(scope: Scope, check: RuleCheck) -> RuleCheck:
    """Words can be misread, so a doubt about a role stops a person who is saving, and never a rule in force."""
    return replace(check, fault=check.fault or misplaced_in(check.figures, scope.bank.settings))
