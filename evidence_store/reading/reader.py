"""From a capture to a reading."""

from urllib.parse import urlsplit

from evidence_store.models.captures import Capture, Quality, Reading
from evidence_store.reading.dates import find_dates
from evidence_store.reading.decoding import (
    OFFICE_FILES,
    Decoded,
    MediaType,
    decode,
    format_of,
    media_type_of,
)
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.limits import MAX_BODY_BYTES, Unreadable, Unsupported, enforce
from evidence_store.reading.quality import judge_document, judge_transport


def read_capture(capture: Capture, extractor: str) -> Reading:
    try:
        reading = _read_body(capture, extractor)
    except Unreadable as problem:
        reading = Reading(extractor=extractor, quality=Quality.ERROR, reason=str(problem))
    except Unsupported as problem:
        reason = f"not a text format ({problem})"
        media_type = media_type_of(capture.headers.get("content-type", "")) or None
        reading = Reading(
            extractor=extractor, quality=Quality.EMPTY, reason=reason, media_type=media_type
        )
    except Exception as problem:
        # Parsers meet hostile input here. The bytes are kept, so a later version can try again.
        reason = f"reading failed: {type(problem).__name__}"
        reading = Reading(extractor=extractor, quality=Quality.ERROR, reason=reason)
    if failure := judge_transport(capture):
        return reading.model_copy(update=failure._asdict())
    return reading


def _read_body(capture: Capture, extractor: str) -> Reading:
    body, content_type = capture.body, capture.headers.get("content-type", "")
    if not body:
        return Reading(extractor=extractor, quality=Quality.EMPTY, reason="the body is empty")
    enforce(MAX_BODY_BYTES, len(body), "bytes in a body")
    name = capture.filename or urlsplit(capture.final_url).path
    form, document, decoded = _parse(body, content_type, name)
    judgement = judge_document(document, capture)
    return Reading(
        extractor=extractor,
        quality=judgement.quality,
        reason=judgement.reason,
        text=document.text,
        media_type=form.value,
        encoding=decoded.encoding if decoded else None,
        encoding_basis=decoded.basis.value if decoded else None,
        dates=find_dates(document, url=capture.final_url, fetched_at=capture.fetched_at),
    )


def _parse(
    body: bytes, content_type: str, name: str
) -> tuple[MediaType, ParsedBody, Decoded | None]:
    """Each parser is imported when first needed: together they take a while to load."""
    if body.startswith(OFFICE_FILES):
        from evidence_store.reading.office.reader import read_office

        return *read_office(body), None
    form = format_of(body, content_type, name)
    if form is None:
        raise Unsupported(media_type_of(content_type) or "binary data")
    if form is MediaType.PDF:
        from evidence_store.reading.pdf import read_pdf

        return form, read_pdf(body), None
    decoded = decode(body, content_type, html=form in (MediaType.HTML, MediaType.XML))
    return *_parse_text(form, decoded.text), decoded


def _parse_text(form: MediaType, source: str) -> tuple[MediaType, ParsedBody]:
    if form is MediaType.XML:
        from evidence_store.reading.xml.reader import read_xml

        return form, read_xml(source)
    if form is MediaType.HTML:
        from evidence_store.reading.html import read_html

        return form, read_html(source)
    if form is MediaType.MARKDOWN:
        from evidence_store.reading.markdown import read_markdown

        return form, read_markdown(source)

    from evidence_store.reading.json_values import read_json
    from evidence_store.reading.plain import read_plain

    if form is MediaType.JSON and (document := read_json(source)):
        return form, document
    return MediaType.PLAIN, read_plain(source)
