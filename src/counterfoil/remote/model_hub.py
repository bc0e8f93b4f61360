"""Has the model hub's library call out as everything else does."""

import httpx2
import huggingface_hub

from counterfoil.remote.http import client_options

_WAIT_SECONDS = 60.0


def use_own_client() -> None:
    hooks = huggingface_hub.get_session().event_hooks["request"]  # one of which honours HF_HUB_OFFLINE
    hooks = [*(hook for hook in hooks if hook is not _bound), _bound]
    # A file lies behind a redirect.
    options = client_options(_WAIT_SECONDS)
    options |= {"follow_redirects": True, "event_hooks": {"request": hooks}}
    huggingface_hub.set_client_factory(lambda: httpx2.Client(**options))
    huggingface_hub.constants.HF_HUB_DISABLE_XET = True  # a second client, in native code


def _bound(request: httpx2.Request) -> None:
    """The library asks for no time-out at all on some calls."""
    asked = request.extensions["timeout"]
    request.extensions["timeout"] = {wait: seconds or _WAIT_SECONDS for wait, seconds in asked.items()}
