"""Carries out an approved write at one of a bank's own servers. Only redemption holds this."""

from typing import Any

from counterfoil.approvals.approval import Approval, Status
from counterfoil.approvals.own_actions import why_refused
from counterfoil.approvals.redemption import Outcome, failed
from counterfoil.assistant.skills.remote.calls import Connection
from counterfoil.audit.digests import digest_of
from counterfoil.banking.core import Reason
from counterfoil.banking.servers import Servers
from counterfoil.base.errors import Conflict, NotFound, Unavailable
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.language.messages import Message

_LONGEST_REFERENCE = 100


class RemoteWrites:
    def __init__(self, servers: Servers) -> None:
        self._servers = servers

    @staticmethod
    def handles(approval: Approval) -> bool:
        return "tool_server" in approval.basis

    async def execute(self, scope: Scope, approval: Approval) -> Outcome:
        connection = self._connection(scope, approval)
        if connection is None or not _is_still_on(scope, connection, approval):
            return failed(scope, approval, Message("The bank no longer offers this change here."))
        try:
            before = await connection.record_before(scope, approval.action, approval.payload)
        except (NotFound, Conflict):
            before = None
        if digest_of(before) != approval.basis["record"]:
            # What changed the record may be this very write, sent earlier and slow to land.
            return await self.look_up(scope, approval) or failed(scope, approval, why_refused(Reason.STALE))
        said = await connection.write(scope, approval.action, approval.payload, approval.id, _maker(approval))
        return _outcome(scope, connection, approval, said)

    async def look_up(self, scope: Scope, approval: Approval) -> Outcome | None:
        connection = self._connection(scope, approval)
        if connection is None:
            raise Unavailable("The server that this was sent to is no longer in the bank's settings.")
        said = await connection.outcome(scope, approval.id, _maker(approval))
        return _outcome(scope, connection, approval, said) if said else None

    def _connection(self, scope: Scope, approval: Approval) -> Connection | None:
        """Only the server that the proposal was made for. Another would not know the key, and would do it again."""
        connections = Connection.all_of(self._servers, scope.bank).values()
        alike = [connection for connection in connections if connection.settings.url == approval.basis["url"]]
        return next((each for each in alike if approval.action in each.settings.tools), alike[0] if alike else None)


def why_declined(code: object) -> Message:
    """`code` is whatever the bank's system gave."""
    return why_refused(next((reason for reason in Reason if reason == code), Reason.DECLINED))


def _is_still_on(scope: Scope, connection: Connection, approval: Approval) -> bool:
    tool = connection.settings.tools.get(approval.action)
    permission = Permission.PROPOSE_CHANGES if approval.needs_checker else Permission.ACT_ON_OWN_ACCOUNTS
    return bool(tool and tool.permission is permission and approval.action not in scope.bank.settings.skills_off)


def _maker(approval: Approval) -> str | None:
    return approval.proposer if approval.needs_checker else None


def _outcome(scope: Scope, connection: Connection, approval: Approval, data: dict[str, Any]) -> Outcome:
    status, reference = data.get("status"), data.get("reference")
    if refusal := data.get("refused"):
        return failed(scope, approval, why_declined(refusal))
    if status not in ("done", "submitted"):
        raise connection.server.failure(f'{approval.action}: its status is neither "done" nor "submitted"')
    tool = connection.settings.tools.get(approval.action)
    is_with_checker = status == "submitted" or bool(tool and tool.bank_checks)
    reference = str(reference)[:_LONGEST_REFERENCE] if isinstance(reference, str | int) else None
    return Outcome(Status.SUBMITTED if is_with_checker else Status.DONE, reference)
