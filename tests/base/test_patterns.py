import gc
import re
from importlib import import_module
from pkgutil import walk_packages

import pytest

import counterfoil
from counterfoil.base.patterns import regex


def test_a_pattern_is_compiled_at_its_first_use():
    faulty = regex("(")
    assert faulty.pattern == "("
    with pytest.raises(re.error):
        faulty.search("a")
    assert regex("a+", re.IGNORECASE).findall("Aa b a") == ["Aa", "a"]


def test_every_pattern_of_the_product_compiles():
    for module in walk_packages(counterfoil.__path__, "counterfoil."):
        if not module.name.endswith(("__main__", "migrations.env")):
            import_module(module.name)
    gc.unfreeze()
    deferred = [each for each in gc.get_objects() if type(each) is type(regex(""))]
    assert len([each.groups for each in deferred if each.pattern != "("]) > 300
