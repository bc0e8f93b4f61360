"""A served bank, and people at browsers."""

import socket
import threading
import time

import httpx2
import pytest
import uvicorn
from playwright.sync_api import expect

from counterfoil.api.server import create_api
from counterfoil.identity.passwords import DEMO_PASSWORD
from counterfoil.remote.http import client_options
from tests.support.apps import bearer
from web.example.host import host

FEE_QUESTION = "Will I be charged the monthly maintenance fee on my checking account this month?"
LOCK = "Lock Priya Sharma's debit card, as a draft"
NO_TLS = "bank.test"
"""Loopback, under a name that the browser does not count as secure."""
PHONE = {"width": 375, "height": 800}
TRANSFER = "Move $250 from savings to checking"
WATCH_THE_FOCUS = """
let held;
addEventListener("keydown", (event) => (held = event.composedPath()[0]), true);
addEventListener("pointerdown", () => (held = null), true);
addEventListener("focusin", (event) => (held &&= event.composedPath()[0]), true);
setInterval(() => {
    if (held?.isConnected !== false || document.activeElement !== document.body) return;
    reportError(new Error(`The keyboard's focus was lost with ${held.outerHTML}`));
    held = null;
}, 10);
"""


class Site:
    def __init__(self, app, browser):
        self.app = app
        self.faults = []
        self._browser = browser
        self._hosts = []
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._client = httpx2.Client(base_url=f"{self.url}/api/v1", trust_env=False, **client_options(30))
        self._server = uvicorn.Server(uvicorn.Config(create_api(app), log_config=None, timeout_graceful_shutdown=2))
        self._thread = threading.Thread(target=self._server.run, args=([listener],))
        self._thread.start()
        while self._thread.is_alive() and not self._server.started:
            time.sleep(0.01)

    def visit(self, url=None, *, token=None, **options):
        page = self._browser.new_page(**{"viewport": {"width": 1440, "height": 900}, **options})
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text))
        page.add_init_script(WATCH_THE_FOCUS)
        if token:
            page.add_init_script(f"sessionStorage.counterfoil ??= JSON.stringify({{ token: '{token}' }})")
        page.goto(url or self.url)
        return page

    def signed_in(self, who, path="/", **options):
        """Starts with a token, which is quicker than the form."""
        return self.visit(
            self.url + path, token=self.app.sign_in.issue(self.app.sign_in.scope_for(None, who)), **options
        )

    def example_host(self):
        """Starts the example site that embeds the widget, and gives its origin."""
        server = host(0, self.url)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        self._hosts.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    def call(self, who, method, path, **options):
        response = self._client.request(method, path, headers=bearer(self.app, who), **options)
        return response.raise_for_status().json()

    def tell(self, who, text):
        conversation = self.call(who, "POST", "/conversations")["id"]
        return self.call(who, "POST", f"/conversations/{conversation}/messages", json={"text": text})

    def limit_each_address(self, monkeypatch):
        """To one request a minute, after which each costs an easy puzzle."""
        monkeypatch.setitem(vars(self.app.settings), "rate_limit", "on")
        monkeypatch.setitem(vars(self.app.settings), "rate_per_address", 1)
        monkeypatch.setattr("counterfoil.api.rates._TRIES", 50)

    def close(self):
        self._client.close()
        for context in self._browser.contexts:
            context.close()
        for server in self._hosts:
            server.shutdown()
            server.server_close()
        self._server.should_exit = True
        self._thread.join()


def sign_in(page, who, password=DEMO_PASSWORD):
    page.locator("[autocomplete=username]").fill(who)
    page.locator("[type=password]").fill(password)
    page.keyboard.press("Enter")
    expect(page.locator(".shell")).to_be_visible()


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def answered(page, ask):
    """Does `ask`, and gives the turn that it adds."""
    expect(page.locator(".welcome, .turn").first).to_be_visible()
    turns = page.locator(".turn:not([aria-busy])")
    earlier = turns.count()
    ask()
    expect(turns).to_have_count(earlier + 1)
    return turns.nth(earlier)


def say(page, text):
    box = page.locator(".composer textarea")
    box.fill(text)
    return answered(page, lambda: box.press("Enter"))


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(120):
        if target.evaluate("element => element.matches(':focus')"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reached {target}")


def press(target, key="Enter"):
    """By keyboard alone, as is `type_in`."""
    tab_to(target.page, target)
    target.page.keyboard.press(key)


def type_in(field, text):
    tab_to(field.page, field)
    field.page.keyboard.press("Control+a")
    field.page.keyboard.type(text)


def upload(page, name, text):
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})
