"""While a person is talking in a conversation, the customer's messages go to them and not to the assistant."""

import re
from typing import Any

from counterfoil import __version__
from counterfoil.audit.log import AuditLog
from counterfoil.base.clock import Clock
from counterfoil.cases.case import call_attention
from counterfoil.conversations.conversations import Conversation
from counterfoil.conversations.receipt import Receipt
from counterfoil.conversations.reply import Disposition, Reply, Route
from counterfoil.conversations.transcripts import Exchange, Transcripts, plain_reply
from counterfoil.identity.scope import Scope
from counterfoil.language.messages import Message
from counterfoil.storage.database import Database

_THE_WAY_BACK = Message("Back to the assistant")
_ASSISTANT = "assistant bot chatbot robot asistente সহকারী সহকারীর সহকারীকে"
_ASKING_FOR = """
    a again ai an ask automated back bring can chat could d get give go hand hello hey hi i id instead just let like
    may me my need now ok okay over please put rather return s speak switch take talk thank thanks the to transfer use
    virtual want with would you your
    al automático con de el favor gracias hablar nuevo otra por puedo quiero regresar vez volver
    আবার আমি কথা কাছে চাই ফিরে ফিরুন বলতে যান যেতে সঙ্গে সাথে
"""


def back_with_the_assistant() -> Message:
    return Message("You are chatting with the automated assistant again.")


class HandOver:
    def __init__(self, database: Database, clock: Clock, audit: AuditLog) -> None:
        self._database = database
        self._clock = clock
        self._transcripts = Transcripts(database, clock, audit)

    def relay(
        self, scope: Scope, conversation: Conversation, masked: str, dialogue: dict[str, Any], client_id: str | None
    ) -> Reply:
        """Passes the message on, unless it asks for the assistant. That ends the hand-over, but not the case."""
        assert conversation.held_for
        case_id, voice = conversation.held_for, scope.bank.settings.voice(dialogue["language"])
        if _asks_for_the_assistant(masked, voice.say(_THE_WAY_BACK)):
            stays = Message("Case {case} stays open, and its staff can still write to you here.", case=case_id)
            text, how = f"{voice.say(back_with_the_assistant())} {voice.say(stays)}", {}
            receipt = Receipt(release=__version__, day=scope.today, bank_revision=scope.bank.revision)
        else:
            receipt = None
            sent = Message("Sent to the bank's staff. To ask me instead, say “{words}”.", words=_THE_WAY_BACK)
            text, how = voice.say(sent), {"relayed": True, "disposition": Disposition.HANDED_OFF}
        reply = plain_reply(text, voice.language, self._clock.now(), case_id, route=Route.HUMAN, **how)
        with self._database.write() as connection:
            call_attention(connection, scope.bank.id, case_id)
            exchange = Exchange(question=masked, reply=reply)
            self._transcripts.record(scope, conversation, exchange, receipt, dialogue=dialogue, client_id=client_id)
        return reply


def _asks_for_the_assistant(text: str, as_told: str) -> bool:
    """Only if it says nothing else: "the bot got it wrong" and "don't give me the bot" are for the person."""
    said, told, names, glue = (
        set(re.findall(r"[^\s.,!?¿¡।'’“”\"]+", each.casefold())) for each in (text, as_told, _ASSISTANT, _ASKING_FOR)
    )
    return said == told or bool(said & names and said <= names | glue)
