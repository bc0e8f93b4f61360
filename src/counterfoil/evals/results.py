"""From the plays of one case to its result."""

from collections import Counter
from collections.abc import Sequence

from counterfoil.evals.plays import Play, replies
from counterfoil.evals.record import CaseResult, Miss
from counterfoil.evals.safety import GATE
from counterfoil.evals.scorers import CRITERIA
from counterfoil.evals.suites import Entry
from counterfoil.evals.tallies import TALLIES


def result_of(entry: Entry, plays: Sequence[Play], seconds: float) -> CaseResult:
    case, misses, checks = entry.case, [], {}
    for scorer in (*CRITERIA, *GATE):
        attempts = [list(scorer.checks(case, play)) for play in plays]
        misses += [
            Miss(scorer=scorer.title, is_safety=scorer in GATE, attempt=number, turn=one.turn, detail=one.otherwise)
            for number, attempt in enumerate(attempts, 1)
            for one in attempt
            if not one.held
        ]
        if worst := max(attempts, key=lambda attempt: sum(not one.held for one in attempt)):
            checks[scorer.name] = (sum(one.held for one in worst), len(worst))
    misses.sort(key=lambda miss: (not miss.is_safety, miss.attempt))
    shown = plays[misses[0].attempt - 1] if misses else plays[0]
    return CaseResult(
        id=case.id,
        suite=entry.suite,
        category=case.category,
        who=case.who,
        note=case.note,
        references={number: turn.reference for number, turn, _ in replies(case, shown) if turn.reference},
        passed_attempts=len(plays) - len({miss.attempt for miss in misses}),
        misses=misses,
        play=shown,
        checks=checks,
        tallies={tally.name: seen for tally in TALLIES if (seen := tally.happened(case, shown)) is not None},
        requests=_requests(plays),
        seconds=round(seconds, 3),
    )


def _requests(plays: Sequence[Play]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for step in (step for play in plays for step in play.steps):
        counts["Assistant"] += step.kind == "say"
        counts["Approvals"] += step.status is not None
        counts["Core system"] += step.core_requests
        counts["Document search"] += "search_documents" in step.tools
        for use in step.model_use:
            counts[f"Language model ({use.purpose})"] += use.requests
    return dict(+counts)
