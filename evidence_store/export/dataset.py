"""One store's share of a Parquet dataset: TABLE/store_id=ID/FIRST-LAST.parquet.

A part keeps its name and is replaced whole, so no reader sees a row twice or half a file. A state
file has each part's fingerprint, and forgets it before the part is touched.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from pydantic import ValidationError

from evidence_store.db.connections import literal
from evidence_store.db.records import Row
from evidence_store.errors import InputError
from evidence_store.export import tables
from evidence_store.export.destinations import Destination
from evidence_store.export.frozen import Frozen
from evidence_store.models.base import Model
from evidence_store.models.exports import Dataset, Moment

# Engines pass over names that begin with an underscore.
STATE_FOLDER = "_state"

_EXPORTS = "exports"
_OPTIONS = "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE_BYTES '32MB'"


class _State(Model):
    moment: Moment
    complete: bool
    fingerprints: dict[str, str]
    """By file, for those that are known to hold just that."""


class Share:
    def __init__(self, place: Destination, store_id: str) -> None:
        self._place, self._store_id = place, store_id
        self._state_name = f"{STATE_FOLDER}/{store_id}.json"
        self._found: _State | None = None
        with suppress(ValidationError):  # without it, every file is written again
            self._found = _State.model_validate_json(place.read(self._state_name) or b"")
        self.earlier = self._found.moment if self._found else None
        self._known = dict(self._found.fingerprints) if self._found else {}
        self._counts: Counter[str] = Counter()

    def current(self, head: Row) -> Dataset | None:
        """What there is, if a whole export of this very state is there."""
        if not self._found or not self._found.complete:
            return None
        same = self._found.moment.model_dump(exclude={"root"}) == head
        whole = self._known.keys() == set().union(*self._present.values())
        has_every_table = all(self._present.values())  # an upgrade may have added one
        is_current = same and whole and has_every_table
        return self._told(files_kept=len(self._known)) if is_current else None

    def refuse(self) -> InputError:
        assert self.earlier
        return InputError(
            f"{self._place.location} has {self.earlier.ledger_position:,} entries of the store "
            f"{self._store_id}, and this ledger does not begin with them: it is an older copy, or "
            "one that went its own way. Export the newer copy, or name another place."
        )

    def update(
        self, frozen: Frozen, moment: Moment, progress: Callable[[int, str], None] | None
    ) -> Dataset:
        self._save(frozen, moment)
        self._announce(frozen, moment, complete=False)
        for table in tables.tables():
            parts = table.fingerprints(frozen.reader)
            wanted = {self._name(table.name, part): part for part in parts}
            present = self._present[table.name]
            kept = {n for n in wanted.keys() & present if self._known.get(n) == parts[wanted[n]]}
            self._counts.update(files_kept=len(kept))
            folder = self._folder(table.name)
            doubtful = {name for name in self._known if name.startswith(folder)} - kept
            if doubtful:
                self._known = {n: value for n, value in self._known.items() if n not in doubtful}
                self._save(frozen, moment)
            # In order, because what is erased and taken in again moves to a later part.
            for name in sorted((wanted.keys() | present) - kept):
                if name in wanted:
                    rows = self._put(frozen, moment, name, table.part(frozen.reader, wanted[name]))
                    self._known[name] = parts[wanted[name]]
                    self._counts.update(files_written=1, rows_written=rows)
                else:
                    self._place.remove(name)
                    self._counts.update(files_removed=1)
                if progress:
                    progress(self._counts["files_written"], name)
            if len(wanted.keys() - kept) > 1:  # worth keeping, should this run be interrupted
                self._save(frozen, moment)
        self._announce(frozen, moment, complete=True)
        self._save(frozen, moment, complete=True)
        return self._told(**self._counts)

    @cached_property
    def _present(self) -> dict[str, set[str]]:
        return {t.name: self._place.names(self._folder(t.name)) for t in tables.tables()}

    def _folder(self, table: str) -> str:
        return f"{table}/store_id={self._store_id}"

    def _name(self, table: str, part: int) -> str:
        first, last = part * tables.ENTRIES_IN_A_PART + 1, (part + 1) * tables.ENTRIES_IN_A_PART
        return f"{self._folder(table)}/{first:012}-{last:012}.parquet"

    def _announce(self, frozen: Frozen, moment: Moment, *, complete: bool) -> None:
        row = f"""
            SELECT
                {moment.ledger_position}::BIGINT AS ledger_position,
                {literal(moment.root)} AS root,
                '{moment.known_at}'::TIMESTAMPTZ AS known_at,
                {complete} AS complete
        """
        self._put(frozen, moment, f"{self._folder(_EXPORTS)}/export.parquet", row)

    def _put(self, frozen: Frozen, moment: Moment, name: str, query: str) -> int:
        file = frozen.path.with_name("part.parquet")
        about = ", ".join(
            f"{key}: {literal(str(value))}" for key, value in moment.model_dump(mode="json").items()
        )
        [(rows,)] = frozen.connection.execute(
            f"COPY ({query}) TO {literal(str(file))} ({_OPTIONS}, KV_METADATA {{{about}}})"
        ).fetchall()
        self._place.put(name, file)
        return int(rows)

    def _save(self, frozen: Frozen, moment: Moment, *, complete: bool = False) -> None:
        file = frozen.path.with_name("state.json")
        state = _State(moment=moment, complete=complete, fingerprints=self._known)
        file.write_text(state.model_dump_json(), encoding="utf-8")
        self._place.put(self._state_name, file)

    def _told(self, **counts: int) -> Dataset:
        previous = self.earlier.ledger_position if self.earlier else None
        return Dataset(location=self._place.location, previous_position=previous, **counts)
