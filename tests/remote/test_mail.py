import pytest

from counterfoil.base.errors import Invalid
from counterfoil.remote.mail import MailFailed, MailServer
from tests.support.receivers import deaf_port, mail_receiver


def test_a_message_arrives_from_the_sender_in_the_url():
    with mail_receiver() as inbox:
        MailServer.from_url(f"{inbox.url}?from=bot@larch.example").send("desk@larch.example", "Hi", "£5", "msg_one")
    [message] = inbox.received
    assert (message["from"], message["to"]) == ("bot@larch.example", "desk@larch.example")
    assert message.get_content().strip() == "£5"


def test_nothing_is_sent_in_the_clear_when_the_server_lacks_starttls():
    with mail_receiver() as inbox, pytest.raises(MailFailed, match="STARTTLS"):
        MailServer.from_url(inbox.url.replace("smtp:", "smtp+starttls:")).send("a@larch.example", "Hi", "Text", "one")
    assert inbox.received == []


def test_an_outage_names_the_setting():
    with deaf_port() as port, pytest.raises(MailFailed, match="COUNTERFOIL_SMTP_URL"):
        MailServer.from_url(f"smtp://127.0.0.1:{port}").send("a@larch.example", "Hi", "Text", "one")


def test_credentials_are_unescaped_and_the_port_follows_the_scheme():
    server = MailServer.from_url("smtps://bot%40larch:p%2Fw@mail.example")
    assert (server.user, server.password, server.port) == ("bot@larch", "p/w", 465)
    assert "p/w" not in repr(server)


@pytest.mark.parametrize("url", ["mail.example", "http://mail.example:25", "smtp://", "smtp://h:x", "smtp://u:p@h"])
def test_a_bad_or_unsafe_url_is_refused(url):
    with pytest.raises(Invalid, match="COUNTERFOIL_SMTP_URL"):
        MailServer.from_url(url)
