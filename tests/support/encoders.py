from functools import cache

from counterfoil.base.settings import Settings
from counterfoil.language.encoders import Encoders


@cache
def shared_encoders():
    """The real models, loaded once for the test process from the user's cache folder."""
    return Encoders(Settings())
