"""`Store`: watching sources for changes."""

import os
from collections.abc import Iterable
from datetime import timedelta

from evidence_store.api.base import Base, several
from evidence_store.api.commands import Option, command
from evidence_store.errors import InputError
from evidence_store.models.receipts import Progress, Recorded
from evidence_store.models.urls import source_url
from evidence_store.models.watching import Recheck, Watches
from evidence_store.times import duration


class Watching(Base):
    task = "Watch"

    @command(
        "watch https://example.com/terms https://example.org/privacy",
        "watch --list vendors.txt",
        "watch",
        options={"render": Option("Fetch these with a browser.")},
    )
    def watch(self, urls: str | Iterable[str] = (), *, render: bool = False) -> Watches:
        """Have `recheck` cover pages, cited or not. With no URL, list the watches.

        Nothing is fetched until `recheck` runs. `retract` ends a watch.
        """
        from evidence_store.watching import watches

        if sources := [source_url(url) for url in several(urls)]:
            with self._writing() as writer:
                return watches.watch(writer, sources, render)
        if render:
            raise InputError("--render is for the pages that you name. Give a URL.")
        with self._reading() as reader:
            return watches.watches(reader)

    @command(
        "recheck --older-than 7d",
        "recheck --notify ntfys://ntfy.example.com/vendors",
        judged=True,
        progress="Checked",
        options={
            "older_than": Option("Leave out sources that were seen within this period.", "7d"),
            "notify": Option(
                "Send the news to this Apprise URL. Default: $EVIDENCE_NOTIFY.", "URL"
            ),
        },
        exit_status="1 if there is news, otherwise 3 if a source could not be read or judged, or "
        "a target not notified.",
    )
    def recheck(
        self,
        *,
        older_than: str | timedelta | None = None,
        notify: str | Iterable[str] = (),
        allow_private: bool = False,
        ignore_robots: bool = False,
        timeout: float = 30,
        proxy: str | None = None,
        progress: Progress | None = None,
    ) -> Recheck:
        """Fetch watched and cited sources again, and tell the news.

        That is each new version, each verdict that has changed or is going to, each claim that now
        rests on another source, and each watched page that is gone. A page is fetched in the way
        that last worked, with or without a browser.
        With a judge, each new version is searched for the claims that rest on its source.
        """
        from evidence_store.intake import fetching
        from evidence_store.watching import notifying, rechecking

        rules = fetching.Rules.of(allow_private, ignore_robots, timeout, proxy)
        period, opinions = duration(older_than), self._opinions()
        targets = notifying.targets(several(notify) or os.getenv("EVIDENCE_NOTIFY", "").split())
        self._drain()
        return rechecking.recheck(
            self._database, self.actor, period, rules, progress, opinions, targets
        )

    @command(
        r"ignore example.com --text 'Viewed \d+ times' --reason 'A counter'",
        options={
            "url_or_prefix": Option("A host with its subdomains, a URL or a URL prefix."),
            "text": Option("The noise, as a regular expression.", "PATTERN"),
        },
    )
    def ignore(self, url_or_prefix: str, *, text: str, reason: str) -> Recorded:
        """Record that changes in some text are only noise.

        Such changes stay on view, and versions and verdicts stay as they are. No rule applies to a
        block with a cited, quoted or judged passage. `retract` ends the rule.
        """
        from evidence_store.claims.assertions import authority_prefix, required
        from evidence_store.watching import ignoring

        ignoring.check_pattern(text)
        rule = authority_prefix(url_or_prefix), text, required(reason)
        with self._writing() as writer:
            return ignoring.ignore(writer, *rule)
