"""`Store`: watching sources for changes."""

from evidence_store.api.base import Base
from evidence_store.api.commands import Option, command
from evidence_store.models.receipts import Recorded


class Watching(Base):
    task = "Watch"

    @command(
        r"ignore example.com --text 'Viewed \d+ times' --reason 'A counter'",
        options={
            "url_or_prefix": Option("A host with its subdomains, a URL or a URL prefix."),
            "text": Option("The noise, as a regular expression.", "PATTERN"),
        },
    )
    def ignore(self, url_or_prefix: str, *, text: str, reason: str) -> Recorded:
        """Record that some text is noise, so that a change in it alone is no news.

        Such changes stay on view, and versions and verdicts stay as they are. No rule applies to a
        block with a cited, quoted or judged passage. `retract` ends the rule.
        """
        from evidence_store.claims.assertions import authority_prefix, required
        from evidence_store.watching import ignoring

        ignoring.check_pattern(text)
        rule = authority_prefix(url_or_prefix), text, required(reason)
        with self._writing() as writer:
            return ignoring.ignore(writer, *rule)
