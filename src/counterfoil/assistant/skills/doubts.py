"""What is said in place of running a task whose message was no request, or was not wholly understood."""

from collections.abc import Sequence

from counterfoil.assistant.replies.answer import Answer, asking_back, yes_or_no
from counterfoil.assistant.skills.skill import Skill, Tier
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.queries import SEARCH
from counterfoil.assistant.slots.timing import TIMING
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.language.messages import Listing, Message


def about_the_doubt(turn: Turn, skill: Skill) -> Answer:
    task = turn.task
    route = Route.NONE if task.unsure else skill.route
    as_asked = task.but(unplaced=(), mood="request", unsure=False, otherwise=None)
    if task.mood == "negated":
        stands = Message("Any transfer that you have scheduled stands until you cancel it.")
        dropped = Message("All right. I haven't prepared that. What would you like to do?")
        return asking_back(*[stands] * (TIMING.name in task.slots), dropped, route=route)
    if task.mood == "later":
        only_now = Message("I can only do that now.")
        cure = Message("I haven't prepared anything. Ask me again when the time comes.")
        if skill.name == "transfer":
            only_now = Message("I can't make a transfer depend on something else.")
            cure = Message("I haven't prepared anything. Ask me again with a date, or when the time comes.")
        return Answer([only_now, cure], Disposition.REFUSED, route)
    if task.mood != "request":
        no_request = Message("I haven't prepared anything, since that didn't read as a request.")
        if task.unplaced or task.mood == "past":
            return asking_back(no_request, Message("What would you like to do?"), route=route)
        return yes_or_no([no_request, Message("Would you like me to prepare it?")], as_asked, route)
    words = in_quotes(turn, task.unplaced)
    if task.unsure:
        lost = Message("I'm not sure what you need, and I can't place {words}.", words=words)
        return asking_back(lost, Message("Could you put it another way?"), turn.helpline())
    why = Message("I can't place {words}, and it may change the answer.", words=words)
    if skill.tier is Tier.WRITE:
        why = Message("I can't place {words}, so I haven't prepared anything.", words=words)
    elif any(slot.name == SEARCH for slot in skill.slots):
        why = Message("I can't find {words} in the records, or filter them by it, so I have no figure.", words=words)
    return yes_or_no([why, Message("Shall I go on without it? Or put it another way.")], as_asked, route)


def in_quotes(turn: Turn, phrases: Sequence[str]) -> Listing:
    return Listing(turn.evidence.given("your message", [f"“{words}”" for words in phrases]))
