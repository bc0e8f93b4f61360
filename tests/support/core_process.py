"""What `CoreProcess` runs."""

import json
import signal
import socket
import sys

import uvicorn

from counterfoil.banking.ledger import Ledger
from counterfoil.base.clock import Clock
from counterfoil.core import IdentityVerifier, core_server
from counterfoil.storage.database import Database

database_url, keys, url, dies, descriptor = sys.argv[1:]


class MortalLedger(Ledger):
    async def transfer(self, caller, transfer, *, key):
        if dies == "before":
            signal.raise_signal(signal.SIGKILL)
        done = await super().transfer(caller, transfer, key=key)
        if dies == "after":
            signal.raise_signal(signal.SIGKILL)
        return done


app = core_server(MortalLedger(Database(database_url), Clock()), IdentityVerifier(json.loads(keys), audience=url))
print("ready", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="error")).run([socket.socket(fileno=int(descriptor))])
