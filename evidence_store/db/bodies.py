"""Which body may be the base of which: only one that the record has, at every moment."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from evidence_store.db.records import canonical
from evidence_store.db.writer import Writer


class Body(NamedTuple):
    url: str
    name: str
    content: bytes
    packed: bytes
    """The content, compressed whole."""


def put_bodies(writer: Writer, bodies: Sequence[Body]) -> None:
    """Before their snapshots are appended, in the same write."""
    if not bodies:
        return
    rows = writer.rows(
        """
        SELECT url, sha256 FROM record.snapshots
        WHERE sha256 IS NOT NULL AND (
            url IN (SELECT unnest($urls::JSON::VARCHAR[]))
            OR sha256 IN (SELECT unnest($names::JSON::VARCHAR[]))
        )
        GROUP BY ALL ORDER BY min(seq)
        """,
        urls=canonical([body.url for body in bodies]),
        names=canonical([body.name for body in bodies]),
    )
    recorded, earlier = {row["sha256"] for row in rows}, defaultdict(list)
    for row in rows:
        earlier[row["url"]].append(row["sha256"])
    for body in {body.name: body for body in bodies}.values():
        if body.name in recorded:
            writer.objects.repair(body.name, body.packed)
        else:
            writer.objects.add(body.name, body.content, body.packed, earlier[body.url])
            earlier[body.url].append(body.name)


def keep_readable(writer: Writer, dependents: Collection[str]) -> set[str]:
    """After their bases' snapshots are deleted, and before that commits.

    Return those that the record lacks, which are to be removed with their bases.
    """
    staying = writer.values(
        "SELECT sha256 FROM record.snapshots"
        " WHERE sha256 IN (SELECT unnest($names::JSON::VARCHAR[])) GROUP BY ALL ORDER BY min(seq)",
        names=canonical(sorted(dependents)),
    )
    writer.objects.rebase(staying)
    return set(dependents).difference(staying)
