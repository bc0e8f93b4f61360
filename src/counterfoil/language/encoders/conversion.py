"""Turns a BERT model's safetensors into CTranslate2's int8 format. The library's own converter needs torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerEncoderModelSpec, TransformerEncoderSpec, common_spec
from safetensors.numpy import load_file

from counterfoil.base.errors import Invalid


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text())
    if config.get("model_type") != "bert" or config.get("hidden_act") != "gelu":
        raise Invalid(f"The model in {source} is of type {config.get('model_type')}. Choose a BERT model with GELU.")
    stored = load_file(source / "model.safetensors")
    weights = {name.removeprefix("bert."): array.astype(np.float32, copy=False) for name, array in stored.items()}
    is_reranker = "classifier.weight" in weights

    spec = TransformerEncoderModelSpec(_encoder(config, weights), pooling_layer=is_reranker)
    facts: dict[str, Any] = {"dimensions": config["hidden_size"], "pooling": _pooling(source)}
    if is_reranker:
        _fill_linear(spec.pooler_dense, weights, "pooler.dense")
        facts["head"] = {
            "weights": weights["classifier.weight"][0].tolist(),
            "bias": weights["classifier.bias"].item(0),
        }
    # The network is fed token ids, so its own vocabulary only needs the right size.
    spec.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    spec.config.unk_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")

    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    (target / "facts.json").write_text(json.dumps(facts))


def _encoder(config: dict[str, Any], weights: dict[str, Any]) -> Any:
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"]
    _fill_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        attention = layer.self_attention
        _fill_linear(
            attention.linear[0], weights, *(f"{at}.attention.self.{part}" for part in ("query", "key", "value"))
        )
        _fill_linear(attention.linear[1], weights, f"{at}.attention.output.dense")
        _fill_norm(attention.layer_norm, weights, f"{at}.attention.output.LayerNorm")
        _fill_linear(layer.ffn.linear_0, weights, f"{at}.intermediate.dense")
        _fill_linear(layer.ffn.linear_1, weights, f"{at}.output.dense")
        _fill_norm(layer.ffn.layer_norm, weights, f"{at}.output.LayerNorm")
    return encoder


def _fill_linear(layer: Any, weights: dict[str, Any], *names: str) -> None:
    layer.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    layer.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _fill_norm(layer: Any, weights: dict[str, Any], name: str) -> None:
    layer.gamma = weights[f"{name}.weight"]
    layer.beta = weights[f"{name}.bias"]


def _pooling(source: Path) -> str:
    file = source / "1_Pooling" / "config.json"
    return "first" if file.exists() and json.loads(file.read_text()).get("pooling_mode_cls_token") else "mean"
