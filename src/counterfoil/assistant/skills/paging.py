"""A long table is shown a page at a time. Its skill gives every row, and runs again for the next page."""

from counterfoil.assistant.records.evidence import Evidence
from counterfoil.assistant.replies.answer import Answer, Part, Table
from counterfoil.assistant.replies.compose import at_length
from counterfoil.conversations.feedback import AnswerLength
from counterfoil.language.messages import Counted, Message


def more_to_come(count: int) -> Message:
    return Counted(
        "There is {count} more. Say “more” to see it.", "There are {count} more. Say “more” to go on.", count=count
    )


def cut_to_page(answer: Answer, page: int, length: AnswerLength, evidence: Evidence) -> bool:
    """Whether another follows. A later page has only its rows, and the question that the answer ends in."""
    parts: list[Part] = []
    has_more, whole = False, list(at_length(answer.parts, length))
    for part in whole:
        if not (isinstance(part, Table) and part.at_once):
            parts += [part] * (not page)
        elif rows := part.rows[page * part.at_once :]:
            parts.append(Table(part.columns, rows[: part.at_once]))
            if left := len(rows[part.at_once :]):
                parts.append(more_to_come(evidence.worked_out("the rows not listed", left)))
                has_more = True
    if page and parts:
        answer.parts = parts + whole[-1:] * bool(answer.offer)
    elif has_more:
        answer.parts = parts
    if has_more:
        answer.prompts = [Message("More"), *(each for each in answer.prompts if each.template != "More")]
    return has_more
