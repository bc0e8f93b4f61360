import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from datetime import datetime
from typing import Annotated

from fastapi import Header, Query
from fastapi.responses import StreamingResponse
from pydantic import AwareDatetime, BaseModel, Field

from counterfoil.api.bodies import Body, ClientId, Storable
from counterfoil.api.dependencies import Caller, Services
from counterfoil.api.problems import describe
from counterfoil.api.routing import api_router
from counterfoil.assistant.replies.stream import Progress, Text, TurnEvent
from counterfoil.base.errors import CounterfoilError
from counterfoil.conversations.conversations import Heading
from counterfoil.conversations.reply import Reply
from counterfoil.conversations.transcripts import Exchange

router = api_router(prefix="/conversations", tags=["conversations"])


class Headings(BaseModel):
    items: list[Heading]


class Exchanges(BaseModel):
    items: list[Exchange]
    length: int
    """The `after` that asks for only what comes next."""
    unread: int
    with_person: bool
    """Messages go to a member of staff, and the assistant is silent."""


class ReadSoFar(Body):
    length: Annotated[int, Field(ge=0, le=1_000_000)]


class Renaming(Body):
    title: Annotated[Storable, Field(min_length=1, max_length=200)]


class NewMessage(Body):
    text: str
    client_id: ClientId | None = None


@router.post("")
def start_conversation(app: Services, scope: Caller) -> Heading:
    return app.conversations.start(scope)


@router.get("")
def list_conversations(
    app: Services,
    scope: Caller,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    before: Annotated[AwareDatetime | None, Query(gt=datetime.fromisoformat("2000-01-01T00:00Z"))] = None,
    deleted: bool = False,
) -> Headings:
    return Headings(items=app.conversations.recent(scope, limit, before, deleted=deleted))


@router.patch("/{conversation_id}")
def rename_conversation(app: Services, scope: Caller, conversation_id: str, body: Renaming) -> Heading:
    return app.conversations.rename(scope, conversation_id, body.title)


@router.delete("/{conversation_id}", status_code=204)
def delete_conversation(app: Services, scope: Caller, conversation_id: str) -> None:
    app.conversations.delete(scope, conversation_id)


@router.post("/{conversation_id}/restore")
def restore_conversation(app: Services, scope: Caller, conversation_id: str) -> Heading:
    return app.conversations.restore(scope, conversation_id)


@router.get("/{conversation_id}/messages")
def list_messages(
    app: Services, scope: Caller, conversation_id: str, after: Annotated[int, Query(ge=0, le=10_000)] = 0
) -> Exchanges:
    """`after` skips that many exchanges, for a client that polls for a person's reply."""
    state = app.conversations.get(scope, conversation_id)
    items = app.transcripts.own(scope, conversation_id, after=after)
    return Exchanges(items=items, length=state.length, unread=state.unread, with_person=bool(state.held_for))


@router.put("/{conversation_id}/read")
def mark_conversation_read(app: Services, scope: Caller, conversation_id: str, body: ReadSoFar) -> Heading:
    return app.conversations.mark_read(scope, conversation_id, body.length)


@router.post(
    "/{conversation_id}/messages", response_model=Reply, responses={200: {"content": {"text/event-stream": {}}}}
)
async def send_message(
    app: Services,
    scope: Caller,
    conversation_id: str,
    body: NewMessage,
    accept: Annotated[str, Header(include_in_schema=False)] = "",
) -> Reply | StreamingResponse:
    """As server-sent events, any number of `progress` and `text` are followed by one `reply` or `problem`."""
    if "text/event-stream" not in accept:
        return await app.assistant.reply(scope, conversation_id, body.text, body.client_id)
    events = app.assistant.converse(scope, conversation_id, body.text, body.client_id)
    first = await anext(events)  # so that a message that can't be taken still gets its own HTTP status
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(_stream(first, events), media_type="text/event-stream", headers=headers)


async def _stream(first: TurnEvent, rest: AsyncGenerator[TurnEvent, None]) -> AsyncIterator[str]:
    async with aclosing(rest):
        yield _frame(first)
        try:
            async for event in rest:
                yield _frame(event)
        except CounterfoilError as error:
            yield f"event: problem\ndata: {describe(error)[1].model_dump_json()}\n\n"


def _frame(event: TurnEvent) -> str:
    match event:
        case Progress(step):
            name, data = "progress", json.dumps({"step": step})
        case Text(text):
            name, data = "text", json.dumps({"text": text})
        case Reply():
            name, data = "reply", event.model_dump_json()
    return f"event: {name}\ndata: {data}\n\n"
