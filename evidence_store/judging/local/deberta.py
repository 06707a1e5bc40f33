"""DeBERTa-v3's forward pass on ONNX Runtime, made from the model's safetensors file.

It needs no PyTorch, and is faster for two reasons. The projections of relative positions are
computed once, not for each pair. And the large matrices are multiplied as 8-bit integers.
A pair runs alone and on one thread, so that its result never depends on the other pairs.
"""

import math
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors import safe_open

# ONNX Runtime reports to its maker unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

Array = NDArray[Any]
Weights = Callable[[str], Array]

GRAPH = 1
"""Raise this with any change to a converted layer."""

_ARCHITECTURE = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "pooler_hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
    "position_buckets": 256,
    "max_relative_positions": -1,
    "max_position_embeddings": 512,
    "conv_kernel_size": None,
}
_BUCKETS = 256
_LONGEST = 512

# A few of DeBERTa's activations are far larger than the rest, and rounding to their scale would
# erase the rest. Rotating inputs and weights alike (by a Hadamard matrix) spreads them out first,
# and leaves the product as it was.
_BLOCK = 64
_ROTATION = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 6) / 8).astype(np.float32)
# Weights get 7 bits, because with 8 the sums overflow on processors that have only AVX2.
_WEIGHT_LIMIT = 63

_LINEAR = """
    {y}_blocks = Reshape({x}, in_blocks)
    {y}_turned = MatMul({y}_blocks, rotation)
    {y}_rows = Reshape({y}_turned, in_rows)
    {y}_sizes = Abs({y}_rows)
    {y}_largest = ReduceMax({y}_sizes, last_axis)
    {y}_unit = Div({y}_rows, {y}_largest)
    {y}_bytes = QuantizeLinear({y}_unit, step, zero)
    {y}_product = com.microsoft.MatMulIntegerToFloat({y}_bytes, {y}_weight, step, {y}_scale, zero)
    {y}_scaled = Mul({y}_product, {y}_largest)
    {y} = Add({y}_scaled, {y}_bias)
"""
# `near` is the range of position buckets that the pair needs, and `bucket[h, i, j]` is the one for
# tokens i and j, counted from the start of that range.
_LAYER = """
<ir_version: 10, opset_import: ["": 20, "com.microsoft": 1]>
layer (float[n, width] x, int64[heads, n, n] bucket, int64[heads, n, n] bucket_t, int64[m] near)
    => (float[n, width] y)
<int64[3] in_blocks = {{0, -1, {block}}}, int64[2] in_rows = {{0, -1}}, int64[1] last_axis = {{-1}},
 int64[3] in_heads = {{0, {heads3}, -1}}, float step = {{{step}}}, uint8 zero = {{128}}>
{{
    {qkv}
    by_token = Reshape(qkv, in_heads)
    by_head = Transpose<perm = [1, 0, 2]>(by_token)
    q, k, v = Split<axis = 0, num_outputs = 3>(by_head)
    near_k = Gather<axis = 1>(position_k, near)
    near_q = Gather<axis = 1>(position_q, near)
    content = com.microsoft.FusedMatMul<transB = 1>(q, k)
    q_by_bucket = com.microsoft.FusedMatMul<transB = 1>(q, near_k)
    k_by_bucket = com.microsoft.FusedMatMul<transB = 1>(k, near_q)
    to_position = GatherElements<axis = 2>(q_by_bucket, bucket)
    from_position_t = GatherElements<axis = 2>(k_by_bucket, bucket_t)
    from_position = Transpose<perm = [0, 2, 1]>(from_position_t)
    scores = Sum(content, to_position, from_position)
    attention = Softmax(scores)
    mixed = MatMul(attention, v)
    mixed_by_token = Transpose<perm = [1, 0, 2]>(mixed)
    {attended}
    first_sum = Add(attended, x)
    middle = LayerNormalization<epsilon = {epsilon:e}>(first_sum, middle_gain, middle_bias)
    {wide}
    active = Gelu(wide)
    {narrow}
    second_sum = Add(narrow, middle)
    y = LayerNormalization<epsilon = {epsilon:e}>(second_sum, y_gain, y_bias)
}}
"""


def is_deberta_v3(config: Mapping[str, Any]) -> bool:
    both_ways = all(way in (config.get("pos_att_type") or ()) for way in ("c2p", "p2c"))
    return both_ways and all(config.get(key) == value for key, value in _ARCHITECTURE.items())


class Deberta:
    def __init__(self, file: Path, config: Mapping[str, Any], converted: Path) -> None:
        """Converting the layers takes seconds, so they are kept in the folder `converted`."""

        def weights(name: str) -> Array:
            # An open file keeps all that was read from it in memory, so it is opened each time.
            with safe_open(file, "numpy") as tensors:
                return np.asarray(tensors.get_tensor(name), np.float32)

        self._heads, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._words = safe_open(file, "numpy").get_slice(
            "deberta.embeddings.word_embeddings.weight"
        )
        self._word_norm = _module(weights, "deberta.embeddings.LayerNorm")
        self._pooler = _module(weights, "pooler.dense")
        self._classifier = _module(weights, "classifier")
        positions = self._normalized(
            weights("deberta.encoder.rel_embeddings.weight"),
            *_module(weights, "deberta.encoder.LayerNorm"),
        )
        self._layers = []
        for number in range(config["num_hidden_layers"]):
            layer = converted / f"layer-{number}.v{GRAPH}.onnx"
            if not layer.exists():
                _save(self._layer(weights, f"deberta.encoder.layer.{number}", positions), layer)
            self._layers.append(_session(layer))

    def logits(self, ids: Sequence[int]) -> Array:
        words = np.concatenate([self._words[id : id + 1] for id in ids]).astype(np.float32)
        x = self._normalized(words, *self._word_norm)
        bucket = _buckets(len(ids))
        near = np.arange(bucket.min(), bucket.max() + 1)
        where = {
            "near": near,
            "bucket": np.tile(bucket - near[0], (self._heads, 1, 1)),
            "bucket_t": np.tile(bucket.T - near[0], (self._heads, 1, 1)),
        }
        for layer in self._layers:
            [x] = layer.run(None, {"x": x, **where})
        return _dense(_gelu(_dense(x[0], *self._pooler)), *self._classifier)

    def _normalized(self, x: Array, gain: Array, bias: Array) -> Array:
        spread = np.sqrt(x.var(-1, keepdims=True) + self._epsilon)
        return np.asarray((x - x.mean(-1, keepdims=True)) / spread * gain + bias)

    def _layer(self, weights: Weights, name: str, positions: Array) -> onnx.ModelProto:
        query, key, value = (
            _module(weights, f"{name}.attention.self.{part}_proj")
            for part in ("query", "key", "value")
        )
        # Every score has a query in it, so scaling the queries scales the scores.
        scale = (3 * positions.shape[1] / self._heads) ** -0.5
        query = (query[0] * scale, query[1] * scale)
        qkv_weight, qkv_bias = map(np.concatenate, zip(query, key, value, strict=True))
        linears = {
            "qkv": ("x", qkv_weight, qkv_bias),
            "attended": ("mixed_by_token", *_module(weights, f"{name}.attention.output.dense")),
            "wide": ("middle", *_module(weights, f"{name}.intermediate.dense")),
            "narrow": ("active", *_module(weights, f"{name}.output.dense")),
        }
        constants = {"rotation": _ROTATION}
        for y, (_, weight, bias) in linears.items():
            constants[f"{y}_weight"], constants[f"{y}_scale"] = _quantized(weight)
            constants[f"{y}_bias"] = bias
        for y, (weight, bias) in {"position_q": query, "position_k": key}.items():
            projected = (positions @ weight.T + bias).reshape(len(positions), self._heads, -1)
            constants[y] = projected.transpose(1, 0, 2)
        for y, part in {"middle": "attention.output", "y": "output"}.items():
            gain, bias = _module(weights, f"{name}.{part}.LayerNorm")
            constants |= {f"{y}_gain": gain, f"{y}_bias": bias}
        text = _LAYER.format(
            block=_BLOCK,
            heads3=3 * self._heads,
            step=1 / 127,
            epsilon=self._epsilon,
            **{y: _LINEAR.format(x=x, y=y) for y, (x, _, _) in linears.items()},
        )
        model = onnx.parser.parse_model(text)
        model.graph.initializer.extend(
            onnx.numpy_helper.from_array(array, name) for name, array in constants.items()
        )
        return model


def _save(model: onnx.ModelProto, file: Path) -> None:
    """Whole or not at all, since another process may be loading the same model."""
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        onnx.save(model, draft := Path(folder, file.name))
        draft.replace(file)


def _session(file: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # each layer would keep its own
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])


def _module(weights: Weights, name: str) -> tuple[Array, Array]:
    return weights(f"{name}.weight"), weights(f"{name}.bias")


def _quantized(weight: Array) -> tuple[Array, Array]:
    """The rotated matrix in small integers, and the scale of each output."""
    turned = (weight.reshape(-1, _BLOCK) @ _ROTATION).reshape(weight.shape)
    scale = np.maximum(np.abs(turned).max(axis=1), 1e-12) / _WEIGHT_LIMIT
    turned /= scale[:, None]
    return np.rint(turned, out=turned).astype(np.int8).T, scale


def _buckets(length: int) -> Array:
    """Distances up to 128 have a bucket each. Longer ones share buckets, on a log scale."""
    distance = np.subtract.outer(np.arange(length), np.arange(length))
    exact = _BUCKETS // 2
    size = np.maximum(np.abs(distance), exact)
    far = np.ceil(np.log(size / exact) / np.log((_LONGEST - 1) / exact) * (exact - 1)) + exact
    bucket = np.where(size > exact, far * np.sign(distance), distance).astype(np.int64)
    return np.clip(bucket + _BUCKETS, 0, 2 * _BUCKETS - 1)


def _dense(x: Array, weight: Array, bias: Array) -> Array:
    return np.asarray((weight * x).sum(axis=1) + bias)


def _gelu(x: Array) -> Array:
    return np.array([value * (1 + math.erf(value / math.sqrt(2))) / 2 for value in x])
