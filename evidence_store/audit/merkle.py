"""The Merkle tree of RFC 6962, section 2.1. Pure: hashes in, hashes out.

A proof is the hashes of some subtrees, and which subtrees follows from the sizes alone. So proving
is `inclusion` or `consistency`, which name them, and one pass of `subtree_hashes` over the leaves.
"""

from collections.abc import Collection, Iterable, Sequence
from hashlib import sha256

Subtree = tuple[int, int]
"""The leaves from the first index up to, but without, the second."""

_HASH_BYTES = 32


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\x00" + leaf).digest()


def subtree_hashes(
    leaf_hashes: Iterable[bytes], wanted: Collection[Subtree]
) -> dict[Subtree, bytes]:
    """In linear time, holding one hash a level. `(0, size)` is the root of any size reached."""
    found = {(0, 0): sha256().digest()}
    ends = {end for _, end in wanted}
    peaks: list[tuple[int, bytes]] = []
    for end, node in enumerate(leaf_hashes, 1):
        start = end - 1
        if end in ends:
            # Every subtree that ends here is the new leaf with some of the peaks to its left.
            found[start, end] = edge = node
            for left, peak in reversed(peaks):
                found[left, end] = edge = _node_hash(peak, edge)
        while peaks and start - peaks[-1][0] == end - start:
            start, peak = peaks.pop()
            node = _node_hash(peak, node)
        peaks.append((start, node))
    return {subtree: found[subtree] for subtree in wanted if subtree in found}


def inclusion(index: int, size: int) -> list[Subtree]:
    """The audit path of a leaf, from its sibling up (section 2.1.1)."""
    path, start, end = [], 0, size
    while end - start > 1:
        middle = _split(start, end)
        path.append((middle, end) if index < middle else (start, middle))
        start, end = (start, middle) if index < middle else (middle, end)
    return path[::-1]


def includes(root: bytes, size: int, index: int, node: bytes, proof: Sequence[bytes]) -> bool:
    """Whether a proof leads from the hash of the leaf at an index to the root."""
    path = inclusion(index, size)
    if not 0 <= index < size or not _fits([node, *proof], len(path) + 1):
        return False
    for (start, _), sibling in zip(path, proof, strict=True):
        node = _node_hash(sibling, node) if start < index else _node_hash(node, sibling)
    return node == root


def consistency(old_size: int, size: int) -> list[Subtree]:
    """What shows that a tree begins with an older one (section 2.1.2)."""
    path, start, end = [], 0, size
    while end > old_size:
        middle = _split(start, end)
        path.append((middle, end) if old_size <= middle else (start, middle))
        start, end = (start, middle) if old_size <= middle else (middle, end)
    # Where the old tree is itself a subtree, its root is not repeated.
    return [*path, (start, end)][::-1] if start else path[::-1]


def extends(root: bytes, size: int, old_root: bytes, old_size: int, proof: Sequence[bytes]) -> bool:
    """Whether a proof shows that the tree was made by appending to the old one."""
    if not 0 < old_size <= size:
        return False
    path = consistency(old_size, size)
    if not _fits(proof, len(path)):
        return False
    steps = list(zip(path, proof, strict=True))
    old = new = steps.pop(0)[1] if path and path[0][1] == old_size else old_root
    for (start, _), sibling in steps:
        if start < old_size:
            old, new = _node_hash(sibling, old), _node_hash(sibling, new)
        else:
            new = _node_hash(new, sibling)
    return (old, new) == (old_root, root)


def _node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def _split(start: int, end: int) -> int:
    """The left subtree is the largest power of two that leaves something for the right."""
    return start + (1 << (end - start - 1).bit_length() - 1)


def _fits(hashes: Sequence[bytes], count: int) -> bool:
    return len(hashes) == count and all(len(each) == _HASH_BYTES for each in hashes)
