"""Words that change while the document does not: counters, ages, clocks and copyright years.

"1,000 views" can also be a quota, so a counter must be all that its part of a short line says.
"""

import re

from evidence_store.models.texts import Block, BlockKind

_LONGEST_STATUS_LINE = 160
_COUNT = r"\d[\d.,\s]{0,12}[km万]?"
_COUNTED = (
    r"(?:(?:page )?views?|reads?|likes?|shares?|comments?|replies|claps|votes|followers|hits"
    r"|visit(?:or)?s|stars|forks|downloads|users online|aufrufe|kommentare?|besucher|vues"
    r"|commentaires?|visitas|vistas|comentarios?|次?(?:浏览|阅读|点击|评论)(?:次数|量|数)?)"
)
_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|[smhdwy])s?"
_AGE = (
    rf"(?:(?:about |over |almost )?(?:\d+|an?|one|a few) ?{_UNIT} ago|just now|yesterday|today"
    r"|vor (?:\d+|eine[mr]) \w+|gestern|heute|il y a (?:\d+|une?) \w+|hace (?:\d+|una?) \w+"
    r"|\d+ ?(?:秒|分钟|小时|天|周|个月|年)前)"
)
_EVENT = (
    r"(?:(?:last |zuletzt )?(?:updated?|posted|published|edited|modified|asked|answered|active"
    r"|aktualisiert|veröffentlicht|mis à jour|publié|actualizado|publicado|更新于|发布于)[:：]? ?)"
)
_AUTHOR = r"(?:by (?:\S+ ){0,2}\S+)"
_STATUS = re.compile(
    rf"""{_COUNT} ?{_COUNTED}|{_COUNTED} ?[:：(]? ?{_COUNT}\)?"""
    rf"""|(?:this \w+ (?:has been|was) )?(?:viewed|read|accessed|visited) {_COUNT} ?times"""
    rf"""|(?:you are )?visitor (?:number|no\.|#) ?{_COUNT}"""
    rf"""|{_COUNT} ?(?:(?:out )?of {_COUNT} ?)?(?:people |users |readers )?found this (?:\w+ )?helpful"""
    rf"""|{_EVENT}?(?:{_AUTHOR} )?{_AGE}(?: {_AUTHOR})?"""
    r"""|(?:this )?(?:page )?(?:was )?(?:generated|rendered|served|loaded) (?:at|on|in) .*\d.*"""
    r"""|(?:request|ray|trace|session) id:? \S+|(?:current|server) time:? .*\d.*""",
    re.IGNORECASE,
)
_PARTS = re.compile(r"(\s*[·•|]\s*|\s[-–—]\s|[,.]\s|\.$)")
_YEARS = r"(?:19|20)\d\d(?:\s?[-–—,]\s?(?:(?:19|20)?\d\d|present))*"
_COPYRIGHT = re.compile(rf"((?:©|\b[Cc]opyright:?(?: \([cC]\))?|^\([cC]\))\s*){_YEARS}\b")
_COPYRIGHT_AFTER_NAME = re.compile(rf"(©[^\d.]{{1,40}}){_YEARS}\b")


def steady(block: Block) -> str:
    """The block's text without its volatile words."""
    text = block.text
    if "©" in text or "opyright" in text or text.startswith(("(c)", "(C)")):
        text = _COPYRIGHT_AFTER_NAME.sub(r"\1", _COPYRIGHT.sub(r"\1", text))
    stands_alone = block.kind is BlockKind.PARAGRAPH and not block.lead_in
    if len(text) > _LONGEST_STATUS_LINE or not stands_alone:
        return text
    pieces = _PARTS.split(text)
    if not any(map(_STATUS.fullmatch, pieces[::2])):
        return text
    return " ".join(part for part in pieces[::2] if part and not _STATUS.fullmatch(part))
