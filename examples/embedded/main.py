"""Runs the assistant inside this program: python main.py BANK_FOLDER USER QUESTION..."""

import asyncio
import sys

import extras

from counterfoil import Counterfoil


async def main(folder: str, user: str, *questions: str) -> None:
    with Counterfoil(extensions=[extras]) as counterfoil:
        counterfoil.import_bank(folder)
        conversation = counterfoil.conversation(user=user)
        for question in questions:
            reply = await conversation.say(question)
            print(reply.text)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
