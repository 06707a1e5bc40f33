"""`Store`: proof that travels."""

from collections.abc import Mapping
from pathlib import Path

from evidence_store.models.audit import Bundle
from evidence_store.store.audit import credentials_of, path_of
from evidence_store.store.front import StrPath
from evidence_store.store.review import Review
from evidence_store.times import When, by_end_of


class Bundles(Review):
    def bundle(
        self,
        subject: str,
        path: StrPath,
        *,
        as_of: When | None = None,
        scope: Mapping[str, str] | None = None,
        against: StrPath | None = None,
        payloads: bool = True,
        key: StrPath | None = None,
        tsa: str | None = None,
        tsa_cert: StrPath | None = None,
    ) -> Bundle:
        """Write a zip on a claim in words, or a claim, citation or answer id, that `verify` checks.

        `against` is an older checkpoint that the reviewer holds, which the bundle is then linked
        to. Without `payloads`, provider calls are left out. The rest is as for `checkpoint`.
        """
        from evidence_store.audit.bundles import writing

        return writing.bundle(
            self._database,
            # The state of the rest of the store is no part of this matter.
            self.report(subject, as_of=as_of, scope=scope, verify=False),
            Path(path).expanduser(),
            credentials_of(key, tsa, tsa_cert),
            as_of=by_end_of(as_of),
            scope=dict(scope or {}),
            against=path_of(against),
            payloads=payloads,
        )
