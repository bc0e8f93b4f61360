import os

import numpy as np

from counterfoil.assistant.understanding.intents.cache import ArrayCache


def test_a_pickle_is_never_loaded(tmp_path):
    np.savez(tmp_path / "model.npz", weights=np.array([{"an": "object"}]))
    assert ArrayCache(tmp_path).read("model") is None


def test_a_folder_that_cannot_be_written_only_warns(tmp_path, caplog):
    (tmp_path / "file").touch()
    cache = ArrayCache(tmp_path / "file" / "intents")
    cache.write("model", {"weights": np.ones(2)})
    assert cache.read("model") is None
    assert "each start trains it anew" in caplog.text


def test_the_file_unused_for_longest_makes_room(tmp_path, monkeypatch):
    cache = ArrayCache(tmp_path)
    for number in range(3):
        cache.write(str(number), {"weights": np.ones(2)})
        os.utime(tmp_path / f"{number}.npz", (number, number))
    monkeypatch.setattr(f"{ArrayCache.__module__}.MOST_BYTES", 3 * (tmp_path / "0.npz").stat().st_size)
    cache.read("0")
    cache.write("new", {"weights": np.ones(2)})
    assert [name for name in ("0", "1", "2", "new") if cache.read(name)] == ["0", "2", "new"]
