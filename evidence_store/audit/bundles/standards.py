"""The same evidence in others' formats: WARC, W3C Web Annotation and W3C PROV."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from warcio.warcwriter import WARCWriter

from evidence_store.audit.bundles.gathering import Pin
from evidence_store.audit.bundles.layout import Records
from evidence_store.db.records import Row, derived_id
from evidence_store.derive.pointers import selectors
from evidence_store.export.warc_writing import URN, write_snapshot

_RELATIONS = {
    "wasAttributedTo": ("prov:entity", "prov:agent"),
    "wasGeneratedBy": ("prov:entity", "prov:activity"),
    "wasDerivedFrom": ("prov:generatedEntity", "prov:usedEntity"),
    "wasQuotedFrom": ("prov:generatedEntity", "prov:usedEntity"),
    "wasInfluencedBy": ("prov:influencee", "prov:influencer"),
}


def warc(records: Records, bodies: Mapping[str, bytes]) -> bytes:
    """A saved page, and a 304 with the body that it confirmed, are `resource` records."""
    writer = WARCWriter(output := io.BytesIO(), gzip=False, warc_version="1.1")
    types = {r["snapshot_id"]: r.get("media_type") for _, r in records.of("readings")}
    for record, row in records.of("snapshots"):
        if (body := bodies.get(row["id"])) is None:
            continue
        write_snapshot(
            writer,
            row,
            body,
            url=row["final_url"],
            date=row.get("fetched_at") or record["recorded_at"],
            status=None if "revisit_of" in row else row.get("http_status"),
            media_type=types[row["id"]],
        )
    return output.getvalue()


def annotations(records: Records, pins: Iterable[Pin], pages: Iterable[str]) -> Row:
    judged: dict[Pin, list[Row]] = defaultdict(list)
    for row in records.judgements.values():
        passage = records.passages[row["passage_id"]]
        for part in passage["parts"]:
            judged[Pin(passage["text_id"], *part)].append(_assessment(row))
    items = [
        _annotation(records.snapshots[page], pin, records.texts[pin.text_id])
        | ({"body": judged[pin]} if pin in judged else {})
        for page in sorted(pages)
        for pin in sorted(pins)
        if (page, pin.text_id) in records.readings
    ]
    return {
        "@context": "http://www.w3.org/ns/anno.jsonld",
        "id": URN + derived_id("page", [item["id"] for item in items]),
        "type": "AnnotationPage",
        "items": items,
    }


def _annotation(snapshot: Row, pin: Pin, text: str) -> Row:
    when = {"sourceDate": snapshot["fetched_at"]} if "fetched_at" in snapshot else {}
    return {
        "id": URN + derived_id("anno", snapshot["id"], *pin),
        "type": "Annotation",
        "motivation": "highlighting",
        "target": {
            "type": "SpecificResource",
            "source": snapshot["final_url"],
            "state": {"type": "TimeState", "cached": URN + snapshot["id"], **when},
            "scope": URN + pin.text_id,
            "selector": [
                {"type": "TextQuoteSelector", **selectors(text, pin.start, pin.end)},
                {"type": "TextPositionSelector", "start": pin.start, "end": pin.end},
            ],
        },
    }


def _assessment(judgement: Row) -> Row:
    return {
        "id": URN + judgement["id"],
        "type": "TextualBody",
        "purpose": "assessing",
        "value": f"{judgement['stance']} {URN}{judgement['claim_id']}",
        "creator": {"type": "Software", "name": judgement["judge"]},
    }


def provenance(records: Records) -> Row:
    """In PROV-JSON."""
    graph: Row = defaultdict(dict, prefix={"es": URN})
    links = list(_links(records))
    for record in records.all:
        if id := record.get("id"):
            actor = derived_id("actor", record["actor"])
            graph["agent"][f"es:{actor}"] = {"prov:label": record["actor"]}
            kind = "activity" if record["kind"] == "call" else "entity"
            graph[kind][f"es:{id}"] = {
                "prov:type": {"$": f"es:{record['kind']}", "type": "prov:QUALIFIED_NAME"},
                "es:seq": record["seq"],
                "es:recorded_at": {"$": record["recorded_at"], "type": "xsd:dateTime"},
            }
            links += [("wasAttributedTo", id, actor)] if kind == "entity" else []
    for id, snapshot in records.snapshots.items():
        graph["entity"][f"es:{id}"]["prov:location"] = snapshot["url"]
    for id, row in records.judgements.items():
        judge = derived_id("judge", row["judge"], row["judge_version"])
        graph["agent"][f"es:{judge}"] = {
            "prov:type": {"$": "prov:SoftwareAgent", "type": "prov:QUALIFIED_NAME"},
            "prov:label": row["judge"],
            "es:version": row["judge_version"],
        }
        graph["entity"][f"es:{id}"] |= {f"es:{k}": row[k] for k in ("stance", "score") if k in row}
        links.append(("wasAttributedTo", id, judge))
    for relation, lead, _ in links:
        if relation == "wasGeneratedBy":
            graph["entity"][f"es:{lead}"] = {"prov:label": "A provider's result"}
    known = {name for kind in ("entity", "activity", "agent") for name in graph[kind]}
    for number, (relation, *ids) in enumerate(dict.fromkeys(links)):
        if known.issuperset(ends := [f"es:{id}" for id in ids]):
            link: Row = dict(zip(_RELATIONS[relation], ends, strict=True))
            if relation == "wasQuotedFrom":
                relation = "wasDerivedFrom"
                link["prov:type"] = {"$": "prov:Quotation", "type": "prov:QUALIFIED_NAME"}
            graph[relation][f"_:link{number}"] = link
    return dict(graph)


def _links(records: Records) -> Iterator[tuple[str, str, str]]:
    for record, lead in records.of("leads"):
        call = record["rows"]["parses"][0]["call_id"]
        for id, snapshot in records.snapshots.items():
            if lead.get("url") in (snapshot["url"], snapshot["final_url"]):
                yield "wasGeneratedBy", f"{call}.lead{lead['n']}", call
                yield "wasInfluencedBy", id, f"{call}.lead{lead['n']}"
    yield from (("wasDerivedFrom", text, page) for page, text in sorted(records.readings))
    for _, row in records.of("passages"):
        yield "wasQuotedFrom", row["id"], row["text_id"]
    for _, row in records.of("anchors"):
        yield "wasDerivedFrom", row["citation_id"], row["passage_id"]
    for _, row in records.of("citations"):
        yield "wasInfluencedBy", row["claim_id"], row["id"]
    for id, row in records.judgements.items():
        yield "wasDerivedFrom", id, row["passage_id"]
        yield "wasInfluencedBy", row.get("citation_id") or row["claim_id"], id
    for _, row in records.of("quotations"):
        for _, claim in records.of("claims"):
            if claim["statement"] == row["statement"]:
                yield "wasQuotedFrom", claim["id"], row["passage_id"]
    for record, row in records.of("answer_claims"):
        yield "wasDerivedFrom", record["id"], row["claim_id"]
    for table in ("signoffs", "retractions"):
        yield from (
            ("wasInfluencedBy", row["target_id"], row["id"]) for _, row in records.of(table)
        )
