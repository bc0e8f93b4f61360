from typing import Annotated

from pydantic import Field

from counterfoil.api.bodies import Body, Storable
from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.routing import api_router
from counterfoil.conversations.feedback import AnswerLength
from counterfoil.conversations.receipt import Receipt

router = api_router(tags=["conversations"])


class Thumbs(Body):
    helpful: bool | None
    reason: Annotated[Storable, Field(max_length=500)] | None = None


class Preferences(Body):
    answer_length: AnswerLength


@router.get("/replies/{reply_id}/receipt")
def get_receipt(app: Services, scope: Caller, reply_id: str) -> Receipt:
    return app.transcripts.receipt(scope, reply_id)


@router.put("/replies/{reply_id}/feedback", status_code=204)
def give_feedback(app: Services, scope: Caller, reply_id: str, body: Thumbs) -> None:
    app.feedback.rate(scope, reply_id, body.helpful, body.reason)


@router.get("/me/preferences")
def get_preferences(app: Services, scope: Caller) -> Preferences:
    return Preferences(answer_length=app.feedback.preference(scope))


@router.put("/me/preferences", status_code=204)
def set_preferences(app: Services, scope: Caller, body: Preferences) -> None:
    app.feedback.prefer(scope, body.answer_length)
