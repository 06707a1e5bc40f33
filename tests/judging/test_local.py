"""The local judge with tiny made-up models. tests/integration has the real one."""

import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from evidence_store.errors import InputError, JudgeError
from evidence_store.judging.judges import Opinion
from evidence_store.judging.local import DEFAULT, LocalJudge
from evidence_store.judging.pairs import Pair
from evidence_store.models.claims import Stance

np = pytest.importorskip("numpy")
hub = pytest.importorskip("huggingface_hub.constants")
safetensors = pytest.importorskip("safetensors.numpy")
tokenizers = pytest.importorskip("tokenizers")

PAIR = Pair("a b", "acme.example", None, ("b c d",))
LABELS = ("entailment", "neutral", "contradiction")
WIDTH = 64
CONFIG = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "pooler_hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "relative_attention": True,
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "type_vocab_size": 0,
    "position_buckets": 256,
    "max_relative_positions": -1,
    "max_position_embeddings": 512,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
    "layer_norm_eps": 1e-7,
}


@pytest.fixture(autouse=True)
def _own_caches_and_no_network(tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(hub, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", tmp_path / "assets")


def write_model(folder, labels=LABELS, leaning=(9, 0, 0)):
    """Random weights, and a last bias that decides the stance."""
    random = np.random.default_rng(0)
    layer = "deberta.encoder.layer.0"
    square = [f"attention.self.{part}_proj" for part in ("query", "key", "value")]
    square += ["attention.output.dense", "intermediate.dense", "output.dense"]
    norms = [
        "deberta.embeddings",
        "deberta.encoder",
        f"{layer}.attention.output",
        f"{layer}.output",
    ]
    shapes = {
        "deberta.embeddings.word_embeddings": (5, WIDTH),
        "deberta.encoder.rel_embeddings": (512, WIDTH),
        "pooler.dense": (WIDTH, WIDTH),
        "classifier": (len(labels), WIDTH),
        **{f"{layer}.{name}": (WIDTH, WIDTH) for name in square},
        **{f"{name}.LayerNorm": (WIDTH,) for name in norms},
    }
    tensors = {f"{name}.weight": random.normal(0, 0.3, shape) for name, shape in shapes.items()}
    tensors |= {f"{name}.bias": np.zeros(shape[0]) for name, shape in shapes.items()}
    tensors["classifier.bias"] = np.array(leaning)
    folder.mkdir(parents=True, exist_ok=True)
    halves = {name: tensor.astype(np.float16) for name, tensor in tensors.items()}
    safetensors.save_file(halves, folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps(CONFIG | {"id2label": dict(enumerate(labels))}))
    words = tokenizers.models.WordLevel({word: id for id, word in enumerate("?abcd")}, "?")
    tokenizer = tokenizers.Tokenizer(words)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.enable_truncation(512)  # as real ones do
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)


def test_making_one_imports_no_heavy_library():
    program = (
        "import sys; from evidence_store.judging.local import LocalJudge; j = LocalJudge();"
        "print(j.name, j.version, *{'numpy', 'onnxruntime', 'huggingface_hub'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed == f"local {LocalJudge().version}\n"
    assert DEFAULT.revision[:12] in printed


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match=r"pip install '\.\[judge\]'"):
        LocalJudge()


@pytest.mark.parametrize(
    ("labels", "leaning", "stance"),
    [
        (LABELS, (9, 0, 0), Stance.SUPPORTS),
        (LABELS, (0, 0, 0), Stance.NEUTRAL),
        (("CONTRADICTION", "ENTAILMENT", "NEUTRAL"), (9, 0, 0), Stance.CONTRADICTS),
        (("entailment", "not_entailment"), (9, 0), Stance.SUPPORTS),
        (("entailment", "not_entailment"), (0, 9), Stance.NEUTRAL),
    ],
)
def test_labels_are_read_by_name(tmp_path, labels, leaning, stance):
    [opinion] = LocalJudge(write_model(tmp_path, labels, leaning)).judge([PAIR])
    assert opinion.stance is stance


def test_a_model_with_other_labels_is_refused(tmp_path):
    with pytest.raises(JudgeError, match=r"no entailment model.*NEGATIVE, POSITIVE"):
        LocalJudge(write_model(tmp_path, ("NEGATIVE", "POSITIVE"), (0, 9))).judge([PAIR])


def test_a_pair_that_is_too_long_or_empty_is_never_a_support(tmp_path):
    long, empty = replace(PAIR, passages=("a " * 2000,)), replace(PAIR, passages=())
    opinions = LocalJudge(write_model(tmp_path)).judge([long, empty, PAIR])
    assert opinions[:2] == [Opinion(Stance.NEUTRAL)] * 2
    assert opinions[2].stance is Stance.SUPPORTS


def test_an_opinion_depends_on_no_batch_thread_or_copy(tmp_path):
    judge = LocalJudge(write_model(tmp_path, leaning=(0, 0, 0)))
    pairs = [replace(PAIR, passages=("c d a " * n,)) for n in (1, 200, 3, 40)]
    with ThreadPoolExecutor(4) as threads:
        alone = [opinion for [opinion] in threads.map(lambda pair: judge.judge([pair]), pairs)]
    assert len(set(alone)) > 1
    assert judge.judge(pairs) == pickle.loads(pickle.dumps(judge)).judge(pairs) == alone


def test_a_folder_is_known_by_its_content(tmp_path):
    first = LocalJudge(write_model(tmp_path / "a"))
    assert first.name == f"local:{tmp_path / 'a'}"
    assert first.version == LocalJudge(write_model(tmp_path / "b")).version
    assert first.judge([PAIR])[0].stance is Stance.SUPPORTS
    changed = LocalJudge(write_model(tmp_path / "a", leaning=(0, 0, 9)))
    assert changed.version != first.version
    assert changed.judge([PAIR])[0].stance is Stance.CONTRADICTS


def test_a_downloaded_model_needs_no_network(tmp_path):
    repository, commit = tmp_path / "hub/models--made-up--tiny", "c0ffee" + "0" * 34
    write_model(repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    judge = LocalJudge("made-up/tiny")
    assert judge.version.startswith("c0ffee")
    assert judge.judge([PAIR])[0].stance is Stance.SUPPORTS


def test_a_failed_download_names_the_model(capsys):
    with pytest.raises(JudgeError, match=r"Could not download config\.json of the model made-up/x"):
        LocalJudge("made-up/x")
    assert capsys.readouterr() == ("", "Downloading config.json of the model made-up/x, once.\n")


def test_a_damaged_file_is_a_judge_error(tmp_path):
    write_model(tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"cut off")
    with pytest.raises(JudgeError, match="Could not load the model"):
        LocalJudge(str(tmp_path)).judge([PAIR])


def test_pickled_weights_are_not_a_model(tmp_path):
    write_model(tmp_path)
    (tmp_path / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match=r"it has no model\.safetensors"):
        LocalJudge(str(tmp_path))


@pytest.mark.parametrize("name", ["", "./no/such/folder", "two words", "/missing"])
def test_a_name_that_can_be_no_model_is_bad_input(name):
    with pytest.raises(InputError, match="neither a folder nor a model's name"):
        LocalJudge(name)
