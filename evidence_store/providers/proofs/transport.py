"""Did an answer come, whole and readable?"""

import re

from evidence_store.models.calls import Exchange, Level, Outcome, Parse
from evidence_store.models.proofs import Layer, Owner, Proof
from evidence_store.providers.parsing import BROKEN_OFF, NOT_JSON
from evidence_store.providers.parts.jobs import WEBHOOK
from evidence_store.providers.proofs.check import ProofCheck

GIVEN_UP = "The caller stopped waiting before the response had ended."

_ANSWERED = ProofCheck(Layer.TRANSPORT, "answered")
_PARSED = ProofCheck(Layer.TRANSPORT, "parsed")
_SUCCEEDED = ProofCheck(Layer.TRANSPORT, "succeeded")
_SIGNED = ProofCheck(Layer.TRANSPORT, "signed")
# Exa has answered a bad key with 400, and Brave with 422, so the status alone does not tell.
_ABOUT_THE_ACCOUNT = re.compile(
    r"api.?key|subscription.token|credit|unauthori[sz]ed", re.IGNORECASE
)


def transport_proofs(exchange: Exchange, parse: Parse) -> list[Proof]:
    signature = exchange.signature
    if signature and not signature.valid:
        return [_SIGNED.failed(Owner.TEST, signature.detail)]
    if exchange.sent is False:
        return [_ANSWERED.failed(Owner.VENDOR, exchange.error or "The request was not sent.")]
    proofs = [_answered(exchange, parse), _parsed(exchange, parse), _succeeded(exchange, parse)]
    if signature:
        proofs.append(_SIGNED.passed(signature.detail))
    elif parse.delivery_id or parse.operation == WEBHOOK:
        proofs.append(_SIGNED.unknown("Its signature was not checked. Take it in with `webhook`."))
    return proofs


def _answered(exchange: Exchange, parse: Parse) -> Proof:
    if parse.billed is False:
        return _ANSWERED.not_run("The SDK refused the request, and did not send it.")
    owner = Owner.TEST if exchange.error == GIVEN_UP else Owner.VENDOR
    if exchange.payload is None and exchange.http_status is None:
        return _ANSWERED.failed(owner, exchange.error or "No answer was recorded.")
    if breaks := [notice.message or "" for notice in parse.notices if notice.code == BROKEN_OFF]:
        return _ANSWERED.failed(owner, f"The answer broke off. {' '.join(breaks)}")
    status = exchange.http_status
    return _ANSWERED.passed(f"HTTP {status}." if status else "It answered; the status is unknown.")


def _parsed(exchange: Exchange, parse: Parse) -> Proof:
    if exchange.payload is None or parse.outcome is Outcome.UNCERTAIN:
        return _PARSED.not_run("There is no answer to read.")
    if parse.outcome is Outcome.UNPARSED:
        is_json = all(notice.code != NOT_JSON for notice in parse.notices)
        return _PARSED.failed(Owner.ADAPTER if is_json else Owner.VENDOR, _errors(parse))
    return _PARSED.passed(f"Read by {parse.adapter}." if parse.adapter else "Read as an error.")


def _succeeded(exchange: Exchange, parse: Parse) -> Proof:
    """HTTP 200 may carry a failure, and 206 a success."""
    match parse.outcome:
        case Outcome.UNCERTAIN | Outcome.UNPARSED:
            return _SUCCEEDED.unknown("The request may have been carried out, and billed.")
        case Outcome.ERROR:
            detail = _errors(parse) or f"HTTP {exchange.http_status}."
            return _SUCCEEDED.failed(_blame(exchange.http_status or 0, parse, detail), detail)
        case Outcome.PARTIAL:
            return _SUCCEEDED.unknown(f"Only in part. {_errors(parse)}".strip())
        case _:
            return _SUCCEEDED.passed(_errors(parse) or "The provider reported no failure.")


def _blame(status: int, parse: Parse, detail: str) -> Owner:
    if status in (401, 402, 403) or _ABOUT_THE_ACCOUNT.search(detail):
        return Owner.TEST
    malformed = 400 <= status < 500 and status not in (408, 424, 429)
    about_pages = any(notice.url for notice in parse.notices)
    return (
        Owner.ADAPTER if (malformed and not about_pages) or parse.billed is False else Owner.VENDOR
    )


def _errors(parse: Parse) -> str:
    """The first three errors, or failing those the warnings."""
    notices = [each for each in parse.notices if each.level is Level.ERROR] or parse.notices
    return "; ".join(": ".join(filter(None, [n.url, n.code, n.message])) for n in notices[:3])[:500]
