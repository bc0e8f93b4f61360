"""What a fee rule that is being written would tell a few real accounts. An admin sees no name and no figure."""

from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import func, select

from counterfoil.assistant.records.cache import RecordCache
from counterfoil.assistant.records.customer import CustomerRecords
from counterfoil.assistant.records.evidence import Evidence
from counterfoil.audit.log import AuditLog
from counterfoil.banking.cores import Cores
from counterfoil.banking.fee_facts import gather
from counterfoil.banking.fee_rules import Condition, FeeRule
from counterfoil.banking.tables import account_owners, accounts
from counterfoil.banking.verdicts import Standing, Verdict, judge, period_of
from counterfoil.base.errors import Invalid, NotFound, NotSignedIn
from counterfoil.base.threads import in_thread
from counterfoil.identity.scope import Scope
from counterfoil.identity.sign_in import SignIn
from counterfoil.knowledge.fee_rules import FeeRules
from counterfoil.knowledge.sections import fold
from counterfoil.storage.database import Database

_JUDGED, _SHOWN = 25, 5


@dataclass(frozen=True, slots=True)
class TriedAccount:
    last4: str
    verdict: Verdict | None
    will_be_charged: bool
    met: tuple[Condition, ...]
    """With those that hold so far."""


class RuleTrials:
    def __init__(self, database: Database, audit: AuditLog, sign_in: SignIn, cores: Cores, rules: FeeRules) -> None:
        self._database = database
        self._audit = audit
        self._sign_in = sign_in
        self._cores = cores
        self._rules = rules

    async def run(self, scope: Scope, rule: FeeRule) -> list[TriedAccount]:
        """Over the present period, with as many different outcomes as there are.

        Only a rule that passes its check is tried, or moving a threshold about would reveal a balance.
        """
        if fault := (await in_thread(self._rules.check, scope, rule)).fault:
            raise Invalid(fault)
        holders = await in_thread(self._holders, scope, rule)
        tried = [await self._judge(holder, account_id, rule) for account_id, holder in holders.items()]
        await in_thread(self._audit.record, scope, "rule.tried", rule.product, accounts=len(tried))
        unlike = {(one.verdict, one.met): one for one in reversed(tried)}
        return list(dict.fromkeys([*unlike.values(), *tried]))[:_SHOWN]

    def _holders(self, scope: Scope, rule: FeeRule) -> dict[str, Scope]:
        products = [each for each in self._rules.products_held(scope) if fold(each) == fold(rule.product)]
        query = (
            select(accounts.c.id, func.min(account_owners.c.customer_id))
            .join_from(accounts, account_owners)
            .where(accounts.c.bank_id == scope.bank.id, accounts.c.product.in_(products), accounts.c.status == "active")
            .group_by(accounts.c.id)
            .order_by(accounts.c.id)
        )
        with self._database.read() as connection:
            rows = connection.execute(query.limit(_JUDGED)).all()
        holders = {}
        for account_id, customer_id in rows:
            with suppress(NotFound, NotSignedIn):
                holders[account_id] = self._sign_in.scope_for(scope.bank.id, customer_id)
        return holders

    async def _judge(self, holder: Scope, account_id: str, rule: FeeRule) -> TriedAccount:
        books = CustomerRecords(self._cores, holder, Evidence(), RecordCache())
        (account,) = (each for each in await books.accounts() if each.id == account_id)
        if not (period := period_of(rule, account, holder.today)):
            return TriedAccount(account.last4, None, False, ())
        facts = await gather(rule, account, period, books, books.core.capabilities)
        judgement = judge(rule, account, period, facts, holder.today)
        met = tuple(check.condition for check in judgement.checks if check.standing >= Standing.HOLDING)
        return TriedAccount(account.last4, judgement.verdict, judgement.will_be_charged, met)
