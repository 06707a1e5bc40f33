"""Claims, the evidence for them, and the answer to which of it governs."""

from enum import StrEnum

from pydantic import AwareDatetime

from evidence_store.models.base import Model
from evidence_store.models.captures import Via
from evidence_store.models.dates import DateBasis, Dated, StatedDate
from evidence_store.models.passages import Mismatch, Passage


class Verdict(StrEnum):
    VERIFIED = "verified"
    CONTRADICTED = "contradicted"
    DISPUTED = "disputed"
    UNDETERMINED = "undetermined"
    SUPERSEDED = "superseded"
    NOT_YET_EFFECTIVE = "not_yet_effective"
    UNVERIFIED = "unverified"
    NO_EVIDENCE = "no_evidence"


class Tier(StrEnum):
    ORIGINAL = "original"
    OFFICIAL = "official"
    SECONDARY = "secondary"
    UNRATED = "unrated"
    EXCLUDED = "excluded"


class Stance(StrEnum):
    SUPPORTS = "supports"
    CONTRADICTS = "contradicts"
    NEUTRAL = "neutral"
    """Only a judge says this."""


class Basis(StrEnum):
    """Why a passage is shown for a claim. Only the first three can count."""

    CITED = "cited"
    QUOTED = "quoted"
    JUDGED = "judged"
    CANDIDATE = "candidate"
    LEAD = "lead"


class Assurance(StrEnum):
    """Who says that a passage means what a claim says, from the least assured to the most."""

    ASSERTED = "asserted"
    """The citer alone."""
    JUDGED = "judged"
    QUOTED = "quoted"
    """The claim is the page's own words."""
    REVIEWED = "reviewed"


class Judgement(Model):
    """What a judge made of a passage."""

    id: str | None = None
    """None when it is not recorded."""
    judge: str
    version: str
    stance: Stance
    score: float | None = None


class Authority(Model):
    id: str
    prefix: str
    tier: Tier
    issuer: str | None
    reason: str | None
    actor: str
    recorded_at: AwareDatetime


class Citation(Dated):
    id: str
    claim_id: str
    url: str
    stance: Stance
    counts: bool
    passage: Passage | None
    """None while the store does not hold the page."""
    mismatches: tuple[Mismatch, ...] = ()
    added: bool
    next_step: str | None = None
    """What would make it count."""
    assurance: Assurance | None = None
    """None unless it counts."""
    judgement: Judgement | None = None
    judge_failure: str | None = None
    absent_in: int | None = None
    """For an absence: the version that says nothing on the claim."""


class Evidence(Model):
    """A passage, with the version and dates of its source."""

    url: str
    issuer: str | None = None
    authority: Tier
    basis: Basis
    actor: str | None = None
    """Who cited the passage."""
    version: int | None = None
    """The version that governs at the date asked about; failing one, that of the passage."""
    sha256: str | None = None
    fetched_at: AwareDatetime | None = None
    first_seen: AwareDatetime | None = None
    last_seen: AwareDatetime | None = None
    age_days: int | None = None
    """Whole days from the version's last sighting to the date asked about."""
    governs_from: AwareDatetime | None = None
    date_basis: DateBasis | None = None
    effective: StatedDate | None = None
    published: StatedDate | None = None
    modified: StatedDate | None = None
    passage: Passage | None = None
    current_wording: str | None = None
    """What the governing version says in the passage's place, where that differs."""
    found_by: tuple[str, ...] = ()
    """The ids of the calls that returned the source."""
    verdict: Verdict | None = None
    """What this source alone says. None for a candidate."""
    stance: Stance | None = None
    snapshot_id: str | None = None
    citation_id: str | None = None
    passage_version: int | None = None
    """The version in which the passage stands."""
    passage_governs_from: AwareDatetime | None = None
    mismatches: tuple[Mismatch, ...] = ()
    confirmation: str | None = None
    """Why the actor says that the passage backs the claim, whatever the store found against it."""
    cite: str | None = None
    """For a candidate: the command that would cite it, for or against the claim."""
    lead_text: str | None = None
    """For a lead: the provider's words, which can back no claim."""
    assurance: Assurance | None = None
    """None for a candidate."""
    judgement: Judgement | None = None
    via: Via | None = None
    """How the snapshot was obtained."""
    archive: str | None = None
    """For a web archive's copy: that archive's host."""
    memento_url: str | None = None
    tool: str | None = None
    """The browser that rendered it, or what its supplier says made it."""


class Caveat(Model):
    code: str
    message: str


class SimilarClaim(Model):
    claim_id: str
    claim: str
    scope: dict[str, str]
    verdict: Verdict
    assurance: Assurance | None = None


class Ruling(Model):
    """Which source, version and date govern a claim."""

    claim: str
    claim_id: str | None
    """None when the claim is not recorded."""
    scope: dict[str, str]
    verdict: Verdict
    assurance: Assurance | None = None
    """That of the governing evidence, if there is any."""
    reason: str
    next_step: str
    caveats: tuple[Caveat, ...]
    governing: Evidence | None
    dissent: tuple[Evidence, ...]
    candidates: tuple[Evidence, ...]
    similar_claims: tuple[SimilarClaim, ...] = ()
    due: tuple[Caveat, ...] = ()
    """`judge` or `reextract`, where the answer rests on what older rules recorded."""
    as_of: AwareDatetime
    known_at: AwareDatetime
    ledger_position: int
    resolver_version: int
