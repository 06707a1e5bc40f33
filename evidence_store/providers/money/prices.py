"""What a call cost: as the provider reported it, and as a rate card estimates it."""

import tomllib
from decimal import Decimal
from functools import cache
from importlib.resources import files

from pydantic import ValidationError

from evidence_store.errors import InputError
from evidence_store.models.calls import CostBasis, Outcome, Parse
from evidence_store.models.costs import DEFAULT_TIER, Cost, Rate, RateCard
from evidence_store.providers.wire.encoding import BOM, Decoded


@cache
def bundled_rate_card() -> RateCard:
    return read_rate_card(files(__package__).joinpath("rates.toml").read_bytes())


def read_rate_card(data: bytes) -> RateCard:
    """Read a TOML file laid out like the bundled `rates.toml`."""
    try:
        text = Decoded.of(data).text.lstrip(BOM)
        return RateCard.model_validate(tomllib.loads(text, parse_float=Decimal))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The rate card is not valid TOML: {error}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(p + 1) if isinstance(p, int) else p for p in first["loc"])
        raise InputError(f"In the rate card, mend `{place}`: {first['msg']}.") from None


def cost_of(parse: Parse, card: RateCard | None = None) -> Cost:
    """The reported cost if there is one, else the estimate, else unknown. Never a made-up zero."""
    if parse.billed is False:
        return Cost(usd=Decimal(0), basis=CostBasis.NOT_INCURRED)
    card = card or bundled_rate_card()
    reported, estimated = parse.reported_cost_usd, estimate(parse, card)
    if reported is not None:
        usd, basis = reported, CostBasis.PROVIDER_REPORTED
    elif estimated is not None:
        usd, basis = estimated, CostBasis.LIST_PRICE_ESTIMATE
    else:
        usd, basis = None, CostBasis.UNKNOWN
    return Cost(
        usd=usd,
        basis=basis,
        reported_usd=reported,
        estimated_usd=estimated,
        rate_card_date=None if estimated is None else card.dated,
    )


def estimate(parse: Parse, card: RateCard) -> Decimal | None:
    """None when no rate fits, and for a call that failed: whether those are billed is unknown."""
    if parse.outcome in (Outcome.ERROR, Outcome.UNCERTAIN, Outcome.UNPARSED):
        return None
    rate = next((rate for rate in card.rates if _fits(rate, parse)), None)
    if rate is None:
        return None
    extra = max(0, sum(lead.parent_rank is None for lead in parse.leads) - rate.included_results)
    return (rate.per_1000_calls + extra * rate.per_1000_results) / 1000


def _fits(rate: Rate, parse: Parse) -> bool:
    tier = parse.tier or (DEFAULT_TIER if parse.constraints else None)
    return (
        rate.provider == parse.provider
        and parse.operation in rate.operations
        and (not rate.tiers or tier in rate.tiers)
        and (rate.dataset is None or {lead.dataset for lead in parse.leads} == {rate.dataset})
    )
