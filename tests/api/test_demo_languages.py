from counterfoil.base.errors import Unavailable
from counterfoil.language.encoders import Encoders
from tests.support.apps import PRIYA, Chat

ASK = "/api/v1/banks/kestrel/demo-languages"


def test_the_demo_offers_its_languages_and_stays_as_it_was_if_their_encoder_cannot_be_had(kestrel, client, monkeypatch):
    def offline(*_):
        raise Unavailable("The model could not be downloaded.")

    assert "choose the language in Settings" in Chat(kestrel, PRIYA).say("¿Cuál es el saldo de mi cuenta?").text
    monkeypatch.setattr(Encoders, "embedder", offline)
    refusal = client.post(ASK)
    [bank] = client.get("/api/v1/banks").json()["items"]
    assert (refusal.status_code, "stays in English" in refusal.json()["detail"]) == (503, True)
    assert (bank["languages"], bank["languages_on_request"]) == (["en"], ["es", "bn"])


def test_no_other_server_lets_a_stranger_change_the_languages(kestrel, client, monkeypatch):
    monkeypatch.setattr(kestrel.sign_in, "demo", False)
    [bank] = client.get("/api/v1/banks").json()["items"]
    assert (client.post(ASK).status_code, bank["languages_on_request"]) == (404, [])
