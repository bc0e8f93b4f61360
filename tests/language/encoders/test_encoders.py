import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import httpx2
import numpy as np
import pytest
from huggingface_hub.errors import RevisionNotFoundError
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers
from typer.testing import CliRunner

from counterfoil.base.errors import Invalid, Unavailable
from counterfoil.base.settings import Settings
from counterfoil.cli import build
from counterfoil.language.encoders import Encoders
from counterfoil.language.encoders.store import PINS, SOURCE_FILES, ModelStore, Pin, digest_of_files
from tests.support.encoders import shared_encoders

WIDTH = 16


@pytest.fixture
def source(tmp_path):
    """A model of one small layer, in the files that the hub would give."""
    folder, chance = tmp_path / "source", np.random.default_rng(0)
    folder.mkdir()
    tokenizer = Tokenizer(models.WordLevel({"[UNK]": 0, "wire": 1, "fee": 2}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(folder / "tokenizer.json")
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "hidden_size": WIDTH,
        "vocab_size": 3,
        "layer_norm_eps": 1e-12,
    }
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 1, "num_attention_heads": 2}))
    shapes = {f"embeddings.{name}_embeddings.weight": (3, WIDTH) for name in ("word", "token_type", "position")}
    for name in ("self.query", "self.key", "self.value", "output.dense"):
        shapes[f"encoder.layer.0.attention.{name}.weight"] = (WIDTH, WIDTH)
    shapes |= {f"encoder.layer.0.{name}.dense.weight": (WIDTH, WIDTH) for name in ("intermediate", "output")}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes[f"{name}.LayerNorm.weight"] = (WIDTH,)
    shapes |= {name.replace("weight", "bias"): (WIDTH,) for name in shapes}
    save_file(
        {name: chance.normal(size=shape).astype("f4") for name, shape in shapes.items()}, folder / "model.safetensors"
    )
    return folder


def test_texts_of_one_meaning_lie_close_together():
    question, same, other = shared_encoders().embedder().embed(["cost of a wire", "wire transfer fee", "a black cat"])
    assert question @ same > 0.5 > 0.2 > question @ other


def test_a_text_has_one_unit_vector_whatever_it_is_batched_with():
    embedder = shared_encoders().embedder()
    alone, batched = embedder.embed(["a fee"]), embedder.embed(["word " * 5000, "a fee", "", "half a pair \ud800"])
    assert batched.dtype == np.float32
    assert np.allclose(np.linalg.norm(batched, axis=1), 1, atol=1e-5)
    assert alone[0] @ batched[1] > 0.999
    assert embedder.embed([]).shape == (0, embedder.dimensions)


def test_the_reranker_prefers_the_text_that_answers():
    texts = ["Our branches are painted green.", "A wire costs $25."]
    unrelated, answer = shared_encoders().reranker().score([("How much is a wire?", text) for text in texts])
    assert answer > 0 > unrelated


@pytest.mark.parametrize(("languages", "is_multilingual"), [(["en"], False), (["en-GB"], False), (["en", "bn"], True)])
def test_a_bank_with_another_language_gets_the_multilingual_embedder(languages, is_multilingual):
    assert (shared_encoders().embedder_name(languages) == Settings().multilingual_embedder) == is_multilingual


def test_two_at_once_convert_a_model_once_and_leave_nothing_half_done(source, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(lambda _: ModelStore(tmp_path / "models").folder_of(str(source)), range(4)))
    assert [path for path in (tmp_path / "models").iterdir() if path.is_dir()] == list(folders)


def test_fetched_models_serve_a_machine_that_cannot_reach_their_source(source, tmp_path):
    variables = {"COUNTERFOIL_EMBEDDER": str(source), "COUNTERFOIL_RERANKER": str(source)}
    result = CliRunner().invoke(build(), ["models", "fetch", str(tmp_path / "out"), "--no-multilingual"], env=variables)
    assert "COUNTERFOIL_MODELS_DIR" in result.output
    shutil.rmtree(source)
    embedder = Encoders(Settings(models_dir=tmp_path / "out", embedder=str(source))).embedder()
    assert embedder.embed(["wire fee"]).shape == (1, WIDTH)


def test_a_model_missing_from_the_models_folder_says_how_to_get_it(tmp_path):
    with pytest.raises(Unavailable, match=r"all-MiniLM-L6-v2 is not in .* `counterfoil models fetch DIR`"):
        Encoders(Settings(models_dir=tmp_path)).embedder()


def test_a_download_that_fails_says_what_to_do_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(Unavailable, match=r"could not be downloaded .* COUNTERFOIL_MODELS_DIR"):
        Encoders(Settings(cache=tmp_path, models_dir=None, embedder="example/absent")).embedder()
    assert not [path for path in (tmp_path / "models").iterdir() if path.is_dir()]


def retrain(source):
    weights = load_file(source / "model.safetensors")
    save_file({name: array[::-1].copy() for name, array in weights.items()}, source / "model.safetensors")


def test_replaced_files_give_new_weights_under_a_new_name(source, tmp_path):
    settings = Settings(cache=tmp_path, models_dir=None, embedder=str(source))
    first, again = Encoders(settings).embedder(), Encoders(settings).embedder()
    retrain(source)
    with pytest.raises(Unavailable, match=r"out of date .* `counterfoil models fetch DIR`"):
        Encoders(Settings(models_dir=tmp_path / "models", embedder=str(source))).embedder()
    replaced = Encoders(settings).embedder()
    assert first.name == again.name != replaced.name
    assert not np.allclose(first.embed(["wire fee"]), replaced.embed(["wire fee"]), atol=0.01)


def test_a_model_with_no_note_of_its_source_is_converted_again(source, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "huggingface_hub.snapshot_download", lambda *_, local_dir, **__: shutil.copytree(source, local_dir)
    )
    folder = ModelStore(tmp_path / "models").folder_of("example/model")
    (folder / "source.sha256").unlink()
    (folder / "model.bin").write_bytes(b"stale")
    with pytest.raises(Unavailable, match=r"out of date .* `counterfoil models fetch DIR`"):
        ModelStore(tmp_path / "models", may_fetch=False).folder_of("example/model")
    assert (ModelStore(tmp_path / "models").folder_of("example/model") / "model.bin").read_bytes() != b"stale"


def test_a_mirrors_latest_is_taken_for_a_pinned_model_only_if_its_files_are_the_same(source, tmp_path, monkeypatch):
    def only_main(name, *, allow_patterns, local_dir, revision=None):
        if revision:
            missing = httpx2.Response(404, request=httpx2.Request("GET", "https://mirror.invalid"))
            raise RevisionNotFoundError("No such revision.", response=missing)
        shutil.copytree(source, local_dir)

    monkeypatch.setattr("huggingface_hub.snapshot_download", only_main)
    monkeypatch.setitem(PINS, "example/model", Pin("abc123", digest_of_files(source, SOURCE_FILES)))
    assert ModelStore(tmp_path / "same").folder_of("example/model").is_dir()
    retrain(source)
    with pytest.raises(Unavailable, match="not its pinned revision, abc123"):
        ModelStore(tmp_path / "moved").folder_of("example/model")


def test_a_damaged_model_is_named(source, tmp_path):
    (ModelStore(tmp_path / "models").folder_of(str(source)) / "model.bin").write_bytes(b"")
    with pytest.raises(Unavailable, match=r"damaged .* Delete that folder"):
        Encoders(Settings(cache=tmp_path, models_dir=None, embedder=str(source))).embedder()


def test_a_model_of_the_wrong_kind_is_refused(source, tmp_path):
    with pytest.raises(Invalid, match="can't rerank"):
        Encoders(Settings(cache=tmp_path, models_dir=None, reranker=str(source))).reranker()
    (source / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(Invalid, match="Choose a BERT model"):
        ModelStore(tmp_path / "other").folder_of(str(source))
