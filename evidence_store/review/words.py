"""The store's terms, in words for someone who has never used it."""

WORDS = {
    "verdict": {
        "verified": "The version of the source in force supports it.",
        "contradicted": "The version of the source in force says otherwise.",
        "disputed": "Passages of equal authority disagree about it.",
        "undetermined": "The copies held do not show which wording governed on that date.",
        "superseded": "A source once supported it, but no longer does.",
        "not_yet_effective": "Its support is in a version that had not taken effect.",
        "unverified": "There is something to follow up, but nothing that is enough to verify it.",
        "no_evidence": "The store holds nothing on it. That does not make it false.",
    },
    "start": {
        "asserted": "a date that someone recorded",
        "stated": "by the date that the page states",
        "observed": "when it was first seen",
    },
    "via": {
        "fetch": "fetched by the store",
        "warc": "imported from a web archive",
        "har": "imported from a browser’s log",
        "file": "imported from a saved file",
    },
    "quality": {
        "content": "the page itself",
        "blocked": "blocked",
        "error": "an error page",
        "empty": "empty",
        "gone": "gone",
        "unreachable": "unreachable",
    },
    "presence": {"present": "On the page", "altered": "Worded differently", "absent": "Not there"},
    "cost": {
        "provider_reported": "as the provider reported",
        "list_price_estimate": "estimated from list prices",
        "invoice_verified": "as invoiced",
        "unknown": "not known",
        "not_incurred": "nothing was billed",
    },
    "outcome": {
        "ok": "Answered",
        "partial": "Answered in part",
        "no_results": "No results",
        "unusable_results": "No usable result",
        "error": "Error",
        "uncertain": "Sent, no answer",
        "unparsed": "Not understood",
    },
    "trust": {
        "named": "Its signature is by the key that the maker of this report named.",
        "default": "Its signature is by a key that the maker of this report holds.",
        "itself": "It was checked only against the key inside it, which anyone could have made.",
    },
    "result": {"pass": "passed", "fail": "failed", "unknown": "unsettled", "not_run": "not run"},
    "layer": {
        "transport": "Delivery",
        "contract": "Request met",
        "evidence": "Text on page",
        "tool": "Tool use",
        "lifecycle": "Run ended",
        "cost": "Cost known",
    },
}
