"""Amounts of money as spreadsheets write them, in any locale."""

import re
from decimal import Decimal

from evidence_store.errors import InputError

_DOLLARS = re.compile(r"US\$|USD|\$", re.IGNORECASE)
# Spreadsheets write very small and large amounts with one.
_EXPONENT = r"[eE]-\d\d?|[eE]\+0?\d"
_SPACING = re.compile(r"[\s'’]")


def readings(written: str) -> dict[str, Decimal]:
    """What an amount means under each decimal mark that fits it. `1,234` fits both."""
    bare = _SPACING.sub("", _DOLLARS.sub("", written)).replace("−", "-")
    if bare.startswith("(") and bare.endswith(")"):  # an accountant's minus sign
        bare = f"-{bare[1:-1]}"
    found = {}
    for mark, group in (".,", ",."):
        whole = rf"[1-9]\d{{0,2}}(?:\{group}\d{{3}}){{1,4}}|\d{{1,15}}"
        if re.fullmatch(rf"[-+]?(?:{whole})(?:\{mark}\d+)?(?:{_EXPONENT})?", bare, re.ASCII):
            found[mark] = Decimal(bare.replace(group, "").replace(mark, "."))
    return found


def budget_in(typed: str | float | Decimal) -> Decimal:
    """Where both marks fit, a point is a decimal point, and a comma is refused."""
    found = readings(str(typed))
    meanings = {found["."]} if "." in found and "," not in str(typed) else set(found.values())
    if len(meanings) != 1 or min(meanings) < 0:
        raise InputError(f"{typed!r} is not a clear amount in US dollars. Write it like 12.50.")
    return meanings.pop()
