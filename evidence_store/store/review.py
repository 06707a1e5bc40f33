"""`Store`: the record for people who review it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from evidence_store.errors import InputError
from evidence_store.exchange.outputs import output_file
from evidence_store.models.reports import Report
from evidence_store.storage.files import write_durably
from evidence_store.store.audit import Audit
from evidence_store.store.front import StrPath
from evidence_store.times import When, by_end_of

if TYPE_CHECKING:
    from evidence_store.review.site import Site


class Review(Audit):
    def report(
        self,
        subject: str,
        *,
        as_of: When | None = None,
        known_at: When | None = None,
        scope: Mapping[str, str] | None = None,
        verify: bool = True,
        against: StrPath | None = None,
        key: StrPath | None = None,
        output: StrPath | None = None,
    ) -> Report:
        """One HTML document on a claim in words, a claim, citation or answer id, or a URL.

        For a claim, `as_of` and `known_at` name the "then" that is set against now. `verify`
        checks the whole store, which takes long on a large one; the report says if it was not run.
        `against` and `key` hold the record against a checkpoint, as in `Store.verify`. `output`
        is a file to write it to.
        """
        from evidence_store.review.reporting import Request, gather

        if (against or key) and not verify:
            raise InputError("A checkpoint is part of the check. Leave out --no-verify.")
        path = output_file(self._database, output) if output else None
        request = Request(subject, by_end_of(as_of), by_end_of(known_at), scope or {})
        dossier = gather(self._database, request)
        made = dossier.report(self.verify(against=against, key=key) if verify else None)
        if path:
            write_durably(path, made.html.encode())
        return made

    def site(self) -> "Site":
        """The pages that `serve` shows, each a function from query parameters to HTML."""
        from evidence_store.review.site import Site

        return Site(self._database, self.verify)
