"""A line that dates the document is part of it, even in a margin or a running header."""

import re

_LONGEST = 160
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_LABEL = re.compile(
    r"\b(?:updated?|modified|revised|revision|amended|amendment"
    r"|edited|reviewed|effective|published|posted|in force"
    r"|stand|aktualisier\w+|geändert|änderung|gültig|veröffentlicht|mise? à jour|modifi\w+"
    r"|en vig\w+|publi[ée]e?|actualiza\w+|publicado|vigente)(?-i:(?![a-z]))"
    r"|更新|生效|发布|修订|施行",
    re.IGNORECASE,
)


def is_date_line(text: str) -> bool:
    return len(text) <= _LONGEST and bool(YEAR.search(text) and _LABEL.search(text))
