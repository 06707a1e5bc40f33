"""Which body may be the base of which: only one that the record has, at every moment."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from evidence_store.db.objects import uses
from evidence_store.db.records import canonical
from evidence_store.db.writer import Writer


class Body(NamedTuple):
    url: str
    name: str
    content: bytes
    packed: bytes
    """The content, compressed whole."""
    role: str = "sha256"
    """The snapshot's column that names it. Only files in the same role are alike."""
    is_new: bool = True
    """Whether a snapshot that names it is about to be appended. If not, it can only repair."""


def put_bodies(writer: Writer, bodies: Sequence[Body]) -> None:
    """Before their snapshots are appended, in the same write."""
    if not bodies:
        return
    rows = writer.rows(
        f"""
        SELECT url, role, name FROM {uses()}
        WHERE url IN (SELECT unnest($urls::JSON::VARCHAR[]))
            OR name IN (SELECT unnest($names::JSON::VARCHAR[]))
        GROUP BY ALL ORDER BY min(seq)
        """,
        urls=canonical([body.url for body in bodies]),
        names=canonical([body.name for body in bodies]),
    )
    recorded, earlier = {row["name"] for row in rows}, defaultdict(list)
    for row in rows:
        earlier[row["url"], row["role"]].append(row["name"])
    written = set()
    for body in bodies:
        if body.name in written:
            continue
        if body.name in recorded:
            writer.objects.repair(body.name, body.packed)
        elif body.is_new:
            alike = earlier[body.url, body.role]
            writer.objects.add(body.name, body.content, body.packed, alike)
            alike.append(body.name)
        else:
            continue
        written.add(body.name)


def keep_readable(writer: Writer, dependents: Collection[str]) -> set[str]:
    """After their bases' snapshots are deleted, and before that commits.

    Return those that the record lacks, which are to be removed with their bases.
    """
    staying = writer.values(
        f"SELECT name FROM {uses()}"
        " WHERE name IN (SELECT unnest($names::JSON::VARCHAR[])) GROUP BY ALL ORDER BY min(seq)",
        names=canonical(sorted(dependents)),
    )
    writer.objects.rebase(staying)
    return set(dependents).difference(staying)
