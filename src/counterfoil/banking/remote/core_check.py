"""What `counterfoil core check` runs, in order."""

from collections.abc import AsyncIterator, Sequence

from pydantic import TypeAdapter, ValidationError

from counterfoil.banking.core import Caller
from counterfoil.banking.cores import Cores
from counterfoil.banking.remote.checkup import Checkup, Finding, finding_of
from counterfoil.banking.remote.token_checkup import TokenCheckup
from counterfoil.banking.remote.write_checkup import WriteCheckup
from counterfoil.banking.servers import Servers
from counterfoil.base.errors import Invalid
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.identity.server_settings import LOCAL_CORES, Core


def check_core(
    scope: Scope, cores: Cores, servers: Servers, where: str, customers: Sequence[str] = (), *, move_money: bool = False
) -> AsyncIterator[Finding]:
    scope.require(Permission.MANAGE_BANK)
    _check_place(where)
    if len(customers) > 2 or len(set(customers)) < len(customers):
        raise Invalid("Give one customer, or two different ones.")
    caller = Caller(scope.bank.id, customers[0] if customers else None, scope.today)
    checkup = Checkup(cores.remote(scope.bank, where), caller, customers[1] if customers[1:] else None)
    tokens = None if where.startswith("python:") else TokenCheckup(servers, scope.bank, where)
    return _findings(checkup, tokens, move_money)


def _check_place(where: str) -> None:
    if where in LOCAL_CORES:
        raise Invalid(f'This bank\'s core is "{where}". Give the URL of the server to check.')
    try:
        TypeAdapter(Core).validate_python(where)
    except ValidationError as error:
        raise Invalid(error.errors()[0]["msg"]) from None


async def _findings(checkup: Checkup, tokens: TokenCheckup | None, move_money: bool) -> AsyncIterator[Finding]:
    async def answers() -> None:
        await checkup.core.server.tools()

    yield (first := await finding_of("The server answers", answers))
    if first.result == "fail":
        return
    has_failed = False
    for check, test in ((tokens.checks if tokens else {}) | checkup.checks).items():
        yield (finding := await finding_of(check, test))
        has_failed |= finding.result == "fail"
    for check, test in WriteCheckup(checkup).checks.items():
        if not move_money:
            yield Finding("skip", check, "give --move-money")
        elif has_failed:
            yield Finding("skip", check, "no money is moved on a server that fails the checks above")
        else:
            yield await finding_of(check, test)
