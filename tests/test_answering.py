import subprocess
import sys

SLOW_TO_LOAD = {"fastapi", "httpx2", "jwt", "markdown_it", "phonenumbers", "prometheus_client", "selectolax"}


def test_what_answers_a_message_loads_nothing_that_only_a_server_or_an_import_needs(tmp_path):
    code = (
        "import sys; from counterfoil.answering import Answering; from counterfoil.base.settings import Settings;"
        "Answering(Settings(home=sys.argv[1], database_url=None)).close(); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True, check=True).stdout
    assert "counterfoil.assistant.assistant" in loaded
    assert SLOW_TO_LOAD & set(loaded.split()) == set()
