"""What each of the site's buttons does. All go through `Store`, so that its checks hold."""

from collections.abc import Mapping

from evidence_store import EvidenceError, InputError, Store
from evidence_store.api.site import Outcome, Site
from evidence_store.models.claims import Citation
from evidence_store.models.receipts import Recorded

# The store's messages name the options of the command line.
_ON_THE_SITE = {
    " Give one with --reason.": " Give one, and press the button again.",
    " Name the reviewer with --actor.": "",
    "cite with --confirm REASON": "confirm it with a reason",
    "`cite` it with --confirm REASON": "confirm it with a reason",
    "--confirm needs a reason": "To confirm it, give a reason",
    "Quote more of it, or pick a place with --heading, --prefix, --suffix or --occurrence": (
        "Quote more of it, or select it in the text"
    ),
}


def perform(store: Store, site: Site, form: Mapping[str, str]) -> Outcome:
    try:
        done = _call(store, site, form)
    except EvidenceError as error:
        return Outcome(_reworded(str(error)), refused=form)
    undo = done.id if done.added and form["do"] != "undo" else None
    again = "" if done.added else " That was on record already."
    if isinstance(done, Recorded):
        return Outcome(_reworded(done.summary) + again, undo)
    caution = None
    if not done.counts:
        doubts = "".join(f": {mismatch.message}" for mismatch in done.mismatches[:1])
        caution = _reworded(f"It does not count{doubts}. {done.next_step}")
    if done.absent_in:
        said = f"finds that version {done.absent_in} of {done.url} says nothing on the claim"
    else:
        said = f"cites the passage {'against' if done.stance == 'contradicts' else 'for'} the claim"
    return Outcome(f"{store.actor} {said}.{again}", undo, caution)


def _call(store: Store, site: Site, form: Mapping[str, str]) -> Recorded | Citation:
    def given(name: str) -> str:
        return form.get(name, "").strip()

    id, reason = given("id"), given("reason")
    match given("do").partition(":"):
        case ("approve" | "reject") as verb, _, _:
            return store.signoff(id, reject=verb == "reject", reason=reason or None)
        case ("cite" | "confirm") as verb, _, ("supports" | "contradicts") as stance:
            url, quote, as_of = given("url"), given("quote"), given("as_of") or None
            near = given("near")
            pointed = quote and near.isdecimal() and len(near) < 10
            return store.cite(
                given("claim"),
                url=url,
                quote=quote,
                as_of=as_of,
                contradicts=stance == "contradicts",
                confirm=reason if verb == "confirm" else reason or None,
                occurrence=site.occurrence(url, as_of, quote, int(near)) if pointed else None,
            )
        case "absent", _, _:
            url, as_of = given("url"), given("as_of") or None
            return store.cite(
                given("claim"), url=url, absent=True, as_of=as_of, confirm=reason or None
            )
        case "ignore", _, _:
            return store.ignore(given("prefix"), text=form.get("text", ""), reason=reason)
        case "rate", _, tier:
            issuer = given("issuer") or None
            return store.authority(given("prefix"), tier=tier, issuer=issuer, reason=reason or None)
        case "overrule", _, quality:
            return store.overrule(id, quality=quality, reason=reason)
        case "seen", _, _:
            return store.mark_seen(id, reason=reason, known_at=given("known_at") or None)
        case "retract", _, _:
            return store.retract(id, reason=reason)
        case "undo", _, _:
            return store.retract(id, reason="Undone on the site.")
    raise InputError("The form does not say what to do. Press one of its buttons.")


def _reworded(message: str) -> str:
    for shell, site in _ON_THE_SITE.items():
        message = message.replace(shell, site)
    return message
