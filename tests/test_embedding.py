import os
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest
from fastapi.testclient import TestClient

from counterfoil import Counterfoil, CounterfoilError
from counterfoil.administration.folders.starter import write_starter
from tests.support.apps import PRIYA, SECRET_KEY, TODAY, change_settings

EXAMPLE = Path(__file__).parents[1] / "examples" / "embedded"


@pytest.fixture
def embedded(kestrel, tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTERFOIL_SECRET_KEY", SECRET_KEY)
    with Counterfoil(home=tmp_path, database_url=kestrel.settings.database, today=TODAY) as embedded:
        yield embedded


async def test_a_program_converses_resumes_and_approves(embedded):
    first = embedded.conversation(user=PRIYA)
    await first.say("move some money from savings to checking")
    again = embedded.conversation(user=PRIYA, resume=first.id)
    card = (await again.say("$20")).approval
    assert (await again.approve(card.id, card.digest)).status == "done"
    with pytest.raises(CounterfoilError, match="approved already"):
        await again.reject(card.id)


async def test_the_banks_mode_holds_inside_a_program(kestrel, embedded):
    conversation = embedded.conversation()
    assert (await conversation.say("how much is the overdraft fee?")).citations
    change_settings(kestrel, mode="paused")
    with pytest.raises(CounterfoilError):
        await conversation.say("and a wire?")


def test_the_api_can_be_served_by_the_program(embedded):
    assert TestClient(embedded.asgi()).post("/api/v1/sign-in", json={"bank": "kestrel"}).json()["token"]


@pytest.mark.parametrize(
    ("user", "question", "expected"),
    [
        ("ana@example.com", "how far is my savings from my goal of $5,000?", "$1,995.88 short of $5,000.00"),
        ("olu@example.com", "how many blank cards do we have in stock?", "Blank cards · 1200"),
    ],
)
def test_the_example_adds_a_skill_and_a_tool(tmp_path, user, question, expected):
    folder = tmp_path / "bank"
    write_starter(folder)
    with (folder / "users.csv").open("a") as users:
        users.write("olu@example.com,Olu,operator,,\n")
    command = [sys.executable, EXAMPLE / "main.py", folder, user, question]
    done = subprocess.run(command, env=os.environ | {"COUNTERFOIL_HOME": str(tmp_path)}, capture_output=True, text=True)
    assert expected in done.stdout, done.stderr


@pytest.mark.parametrize(("extension", "cause"), [("no_such_module", "PYTHONPATH"), (ModuleType("empty"), "no skill")])
def test_a_faulty_extension_is_named(tmp_path, extension, cause):
    with pytest.raises(CounterfoilError, match=cause):
        Counterfoil(home=tmp_path, extensions=[extension])
