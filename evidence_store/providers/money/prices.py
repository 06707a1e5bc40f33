"""Rate cards: dated list prices, from which the `costs` view makes its estimates."""

import tomllib
from decimal import Decimal
from functools import cache
from importlib.resources import files

from pydantic import ValidationError

from evidence_store.errors import InputError
from evidence_store.models.costs import RateCard
from evidence_store.text_files import text_of, unfenced


@cache
def bundled_rate_card() -> RateCard:
    return read_rate_card(files(__package__).joinpath("rates.toml").read_bytes())


def read_rate_card(data: bytes) -> RateCard:
    """Read a TOML file laid out like the bundled `rates.toml`."""
    text = unfenced(text_of(data))
    try:
        return RateCard.model_validate(tomllib.loads(text, parse_float=Decimal))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The rate card is not valid TOML: {error}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(p + 1) if isinstance(p, int) else p for p in first["loc"])
        raise InputError(f"In the rate card, mend `{place}`: {first['msg']}.") from None
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError("The rate card is nested too deeply, or has too long a number.") from None
