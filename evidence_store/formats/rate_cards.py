"""Rate cards: dated list prices, from which the `costs` view makes its estimates."""

import json
import tomllib
from datetime import date
from decimal import Decimal
from functools import cache

from pydantic import ValidationError

from evidence_store.errors import InputError
from evidence_store.formats.text_files import text_of, unfenced
from evidence_store.models.costs import Rate, RateCard
from evidence_store.providers.registry import adapters

_DATED = date(2026, 12, 25)


@cache
def bundled_rate_card() -> RateCard:
    """The adapters' list prices. Of two adapters that price one provider, the first counts."""
    rates: list[Rate] = []
    for adapter in adapters():
        priced = {rate.provider for rate in rates}
        rates += [rate for rate in adapter.list_prices if rate.provider not in priced]
    return RateCard(dated=_DATED, rates=tuple(rates))


def as_toml(card: RateCard) -> str:
    lines = [f"dated = {card.dated}"]
    for rate in card.rates:
        lines.append("\n[[rates]]")
        for name, value in rate.model_dump(exclude_defaults=True).items():
            lines.append(f"{name} = {value if isinstance(value, Decimal) else json.dumps(value)}")
    return "\n".join(lines)


def read_rate_card(data: bytes) -> RateCard:
    text = unfenced(text_of(data))
    try:
        return RateCard.model_validate(tomllib.loads(text, parse_float=Decimal))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The rate card is not valid TOML: {error}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(p + 1) if isinstance(p, int) else p for p in first["loc"])
        raise InputError(f"In the rate card, fix `{place}`: {first['msg']}.") from None
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError("The rate card is nested too deeply, or has too long a number.") from None


if __name__ == "__main__":
    print(as_toml(bundled_rate_card()))
