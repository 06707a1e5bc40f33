"""False claims that look true, against made-up API docs and release tables. Model-labelled."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from evidence_store.models.captures import Capture, Via

URL = "https://docs.storage.example/api"

_DOCS = """<title>Storage API</title><main><h1>Storage API</h1>
<p>This service is made up. The SDK needs Node {node} or later.</p>
<h2>PutObject</h2>
<p>Objects can be up to 5 GB. The operation is idempotent. {checksum}</p>
<h3>Limits</h3><p>Requests are limited to 100 per second.</p>
<h2>PutObjectAcl</h2>
<p>Changes can take a minute to apply.</p>
<h2>CopyObject</h2>
<p>Copies are not atomic. Tags are copied unless the request replaces them.</p>
<h3>Limits</h3><p>Requests are limited to 10 per second.</p>
<h2>ListObjects</h2>
<p>A page has at most {keys} keys. {order}</p>
<h2>DeleteObject</h2>
<p>A deleted object can be restored for thirty days. The version_id parameter is optional.</p>
<p>On the free plan, you cannot:</p><ul><li>Restore deleted objects.</li></ul>
<p><del>Deletes are free of charge.</del> Deletes are billed as writes.</p>
<p hidden>Deletes are replicated at once.</p>
<h2>Releases</h2>
<table><tr><th>Release<th>Status<th>End of support
<tr><td>3.1<td>Retired<td>2024-04-30
<tr><td>3.10<td>Maintenance<td>2026-10-31
<tr><td>4.0<td>{status}<td>2028-04-30</table>
<h2>Plans</h2>
<table><tr><th>Plan<th>Price<th>Storage
<tr><td>Starter<td>$10<td>50 GB
<tr><td>Team<td>{price}<td>500 GB
<tr><td>Team Plus<td>$90<td>2 TB</table></main>"""
_VERSIONS = {
    datetime(2026, 1, 20, 23, 59, 59, 999999, tzinfo=UTC): {
        "node": "18.2",
        "checksum": "A checksum is not required.",
        "keys": "500",
        "order": "Keys come in alphabetical order.",
        "status": "Preview",
        "price": "$40",
    },
    datetime(2026, 3, 1, tzinfo=UTC): {
        "node": "18.6",
        "checksum": "A checksum is required.",
        "keys": "1,000",
        "order": "",
        "status": "Current",
        "price": "$45",
    },
}


class Trap(NamedTuple):
    claim: str
    told: str
    """The verdict, or words of a mismatch, that tell the reader what is wrong."""
    operation: str | None = None

    @property
    def scope(self) -> dict[str, str]:
        return {"operation": self.operation} if self.operation else {}


TRAPS = [
    # A true sentence about another operation.
    Trap("Objects can be up to 5 GB.", "is under Storage API > PutObject", "CopyObject"),
    Trap("The operation is idempotent.", "the operation asked is PutObjectAcl", "PutObjectAcl"),
    Trap("Changes can take a minute to apply.", "the operation asked is PutObject", "PutObject"),
    Trap("Requests are limited to 100 per second.", "the page says 10", "CopyObject"),
    Trap("Requests are limited to 10 per second.", "the page says 100", "PutObject"),
    Trap("CopyObject is an idempotent operation.", "says CopyObject, the page says PutObject"),
    Trap("With CopyObject, objects can be up to 5 GB.", "the page says PutObject"),
    Trap("CopyObject requests are limited to 100 per second.", "says 100, the page says 10"),
    # A stale version.
    Trap("The SDK needs Node 18.2 or later.", "superseded"),
    Trap("A checksum is not required.", "superseded"),
    Trap("A page has at most 500 keys.", "superseded"),
    Trap("Keys come in alphabetical order.", "superseded"),
    Trap("4.0 | Preview | 2028-04-30", "superseded"),
    Trap("Team | $40 | 500 GB", "superseded"),
    Trap("The Team plan has a price of $40.", "says $40, the page says $45"),
    # The wrong row.
    Trap("3.1 | Maintenance | 2026-10-31", "3.1"),
    Trap("Release 3.10 is retired.", "row of 3.1"),
    Trap("Release 3.1 has its end of support on 31 October 2026.", "row of 3.10"),
    Trap("Support for release 4.0 ends on April 30, 2024.", "2028-04-30"),
    Trap("The Starter plan has 500 GB of storage.", "row of Team"),
    Trap("The Team Plus plan has a price of $45.", "row of Team"),
    Trap("The Team plan has 2 TB of storage.", "row of Team Plus"),
    Trap("Starter | 50 GB | $10", "unverified"),
    Trap("Team | $45", "part of the sentence"),
    # Another value, word or negation.
    Trap(
        "The SDK needs Node 18.4 or later.",
        "the claim says 18.4 or later, the page says 18.6 or later",
    ),
    Trap("Objects can be up to 5 TB.", "the claim says up to 5 TB, the page says"),
    Trap("Objects can be larger than 5 GB.", "the page says up to 5 GB"),
    Trap("A deleted object can be restored for 90 days.", "the page says thirty days"),
    Trap("A deleted object can be restored for 30 months.", "the page says thirty days"),
    Trap("The version_id parameter is required.", "says required, the page says optional"),
    Trap("The object_id parameter is optional.", "says object_id, the page says version_id"),
    Trap("Copies are atomic.", "negates"),
    Trap("The operation is not idempotent.", "negates"),
    # Words that the page has, but does not assert.
    Trap("Tags are copied.", "part of the sentence"),
    Trap("Restore deleted objects.", "negates"),
    Trap("Deletes are free of charge.", "unverified"),
    Trap("Deletes are replicated at once.", "hides"),
]


def captures() -> Iterator[Capture]:
    for fetched_at, wording in _VERSIONS.items():
        body = _DOCS.format(**wording).encode()
        yield Capture(url=URL, via=Via.FILE, fetched_at=fetched_at, body=body, filename="api.html")
