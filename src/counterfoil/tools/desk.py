from dataclasses import dataclass

from counterfoil.approvals.proposals import Proposals
from counterfoil.banking.cores import Cores
from counterfoil.banking.staff_reads import StaffReads
from counterfoil.base.threads import Lane
from counterfoil.cases.queue import CaseQueue
from counterfoil.knowledge.services import Knowledge
from counterfoil.tools.screens import Screens


@dataclass(frozen=True, slots=True)
class Desk:
    """The services that the built-in tools read from. `Redemption` and the executors are not among them."""

    cores: Cores
    knowledge: Knowledge
    reranking: Lane
    proposals: Proposals
    case_queue: CaseQueue
    records: StaffReads
    screens: Screens
