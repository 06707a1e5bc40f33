"""Choosing records by sets of ids."""

import re
from collections.abc import Collection

from evidence_store.db import kinds
from evidence_store.db.reader import Reader, among
from evidence_store.db.records import Row, canonical


class Sets(dict[str, set[str]]):
    """In a query, `IN $name` is one of them."""

    def rows(self, reader: Reader, query: str) -> list[Row]:
        names = set(re.findall(r"\$(\w+)", query)) & self.keys()
        query = re.sub(r"IN (\$\w+)", r"IN (SELECT unnest(\1::JSON::VARCHAR[]))", query)
        return reader.rows(query, **{name: canonical(sorted(self[name])) for name in names})

    def ids(self, reader: Reader, query: str) -> set[str]:
        return {value for row in self.rows(reader, query) for value in row.values()}

    def entries(self, reader: Reader, purpose: str, staying: Collection[str] = ()) -> set[int]:
        """Of the records that fit their `erased_if` or `bundled_if`, and of those about them.

        What is about a record in `staying` is left out.
        """
        conditions = kinds.conditions(purpose).items()
        each = (f"SELECT seq FROM record.{table} WHERE {fits}" for table, fits in conditions)
        seqs = {row["seq"] for row in self.rows(reader, " UNION ".join(each))}
        for name in kinds.named("follows_target"):
            table = kinds.KINDS[name].tables[0]
            ids = f"SELECT id FROM record.ledger WHERE {among(seqs)}"
            rows = reader.rows(
                f"SELECT seq, target_id FROM record.{table} WHERE target_id IN ({ids})"
            )
            seqs.update(row["seq"] for row in rows if row["target_id"] not in staying)
        return seqs
