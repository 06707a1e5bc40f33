"""Pages that a provider fetched for the caller. Its HTTP 200 says nothing of the page's own."""

from evidence_store.models.calls import Level, Notice


def is_failure(status: int | None) -> bool:
    return status is not None and not 200 <= status < 400


def page_failure(url: str | None, status: int | None, said: str | None) -> tuple[Notice, ...]:
    """What came with a page's error status is an error page, and not the page's text."""
    if not is_failure(status):
        return ()
    message = said or f"The page answered with HTTP {status}."
    return (Notice(level=Level.ERROR, code=f"page_http_{status}", message=message, url=url),)
