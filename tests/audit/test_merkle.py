import json
from base64 import b64decode

import pytest

from evidence_store.audit import merkle

LEAVES = [merkle.leaf_hash(bytes([n])) for n in range(33)]


@pytest.fixture(scope="module")
def vectors(data):
    return json.loads((data / "conformance/merkle/rfc6962.json").read_text())


def decoded(case, *names):
    return [b64decode(case[name]) for name in names], [b64decode(p) for p in case["proof"] or []]


def proved(size, path, leaves=LEAVES):
    hashes = merkle.subtree_hashes(iter(leaves[:size]), [(0, size), *path])
    return hashes[0, size], [hashes[subtree] for subtree in path]


def spoiled(proof):
    yield [*proof, LEAVES[0]]
    for at, each in enumerate(proof):
        yield [*proof[:at], *proof[at + 1 :]]
        yield [*proof[:at], bytes([each[0] ^ 1]) + each[1:], *proof[at + 1 :]]


def test_the_published_roots(vectors):
    leaves = [merkle.leaf_hash(bytes.fromhex(leaf)) for leaf in vectors["leaves_hex"]]
    assert [proved(size, [], leaves)[0].hex() for size in range(9)] == vectors["roots_hex_by_size"]


def test_the_published_inclusion_proofs(vectors):
    for case in vectors["inclusion"]:
        (root, leaf), proof = decoded(case, "root", "leafHash")
        good = merkle.includes(root, case["treeSize"], case["leafIdx"], leaf, proof)
        assert good != case["wantErr"], case["name"]


def test_the_published_consistency_proofs(vectors):
    for case in vectors["consistency"]:
        (old, new), proof = decoded(case, "root1", "root2")
        good = merkle.extends(new, case["size2"], old, case["size1"], proof)
        assert good != case["wantErr"], case["name"]


def test_every_leaf_is_proved_at_every_size_and_by_no_other_proof():
    for size in range(1, len(LEAVES) + 1):
        for index, leaf in enumerate(LEAVES[:size]):
            root, proof = proved(size, merkle.inclusion(index, size))
            assert merkle.includes(root, size, index, leaf, proof)
            assert not merkle.includes(root, size, index, LEAVES[index - 1], proof)
            assert not any(merkle.includes(root, size, index, leaf, bad) for bad in spoiled(proof))


def test_every_tree_extends_every_smaller_one_and_by_no_other_proof():
    for size in range(1, len(LEAVES) + 1):
        for old in range(1, size + 1):
            root, proof = proved(size, merkle.consistency(old, size))
            trees = root, size, proved(old, [])[0], old
            assert merkle.extends(*trees, proof)
            assert not merkle.extends(root, size, LEAVES[-1], old, proof)
            assert not any(merkle.extends(*trees, bad) for bad in spoiled(proof))
