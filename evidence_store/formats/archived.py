"""What WARC and HAR share: a response that someone else recorded, as a capture."""

from datetime import UTC, datetime

from evidence_store.models.captures import Capture, Redirect, Revisit, Via
from evidence_store.models.urls import has_credentials, normalise
from evidence_store.web.headers import REDIRECT_STATUSES, kept_headers, redirected


def is_web_address(url: str) -> bool:
    """Archives also hold `dns:`, `data:` and `urn:` records, which are no web pages."""
    return url.lower().startswith(("http:", "https:"))


def archive_time(written: str) -> datetime | None:
    """A time with its zone, in UTC. Anything less exact places no capture on a timeline."""
    try:
        moment = datetime.fromisoformat(written)
        return moment.astimezone(UTC) if moment.tzinfo else None
    except (ValueError, OverflowError):
        return None


def archived_capture(
    url: str,
    via: Via,
    fetched_at: datetime | None,
    status: int | None,
    headers: dict[str, str],
    *,
    body: bytes | None = None,
    error: str | None = None,
    revisit: Revisit | None = None,
    warc_digest: str | None = None,
) -> Capture:
    """`url` and `headers` are as archived. Their secrets are taken out here."""
    source = normalise(url)
    kept = kept_headers(headers, url)
    location = kept.get("location")
    redirects = []
    if location and status is not None and status in REDIRECT_STATUSES:
        target = normalise(redirected(url, headers["location"]).href)
        redirects.append(Redirect(url=source, status=status, location=target))
    return Capture(
        url=source,
        via=via,
        fetched_at=fetched_at,
        http_status=status,
        headers=kept,
        redirects=tuple(redirects),
        body=body,
        error=error,
        revisit=revisit,
        warc_digest=warc_digest,
        masked=has_credentials(url) or bool(location and has_credentials(headers["location"], url)),
    )
