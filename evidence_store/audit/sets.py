"""Choosing records by sets of ids."""

import re
from collections.abc import Mapping

from evidence_store.storage.reader import Reader, among
from evidence_store.storage.records import Row, canonical

ABOUT_RECORDS = ("signoffs", "retractions")
"""These belong with the record that their `target_id` names."""


class Sets(dict[str, set[str]]):
    """In a query, `IN $name` is one of them."""

    def rows(self, reader: Reader, query: str) -> list[Row]:
        names = set(re.findall(r"\$(\w+)", query)) & self.keys()
        query = re.sub(r"IN (\$\w+)", r"IN (SELECT unnest(\1::JSON::VARCHAR[]))", query)
        return reader.rows(query, **{name: canonical(sorted(self[name])) for name in names})

    def ids(self, reader: Reader, query: str) -> set[str]:
        return {value for row in self.rows(reader, query) for value in row.values()}

    def entries(self, reader: Reader, conditions: Mapping[str, str]) -> set[int]:
        """Of the records that have a row that fits its table's condition, and those about them."""
        each = (
            f"SELECT seq FROM record.{table} WHERE {fits}" for table, fits in conditions.items()
        )
        seqs = {row["seq"] for row in self.rows(reader, " UNION ".join(each))}
        for table in ABOUT_RECORDS:
            ids = f"SELECT id FROM record.ledger WHERE {among(seqs)}"
            seqs.update(reader.values(f"SELECT seq FROM record.{table} WHERE target_id IN ({ids})"))
        return seqs
