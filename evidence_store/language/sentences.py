"""Where sentences end.

A wrong split would let half a sentence pass as a whole one, so in doubt there is no split.
"""

import regex

from evidence_store.language.boundaries import in_doubt
from evidence_store.language.patterns import deferred
from evidence_store.language.tokens import unnumbered

FOOTNOTE_MARK = r"(?:\[\w{1,3}\]|[⁰¹²³⁴⁵⁶⁷⁸⁹]+|¶)"

_END = deferred(
    rf"""
      (?<![.!?।؟]) (?P<stop>[.!?।؟]+) ["'”’»)\]]* (?:\ ?(?>{FOOTNOTE_MARK}))*
      (?P<gap>\s+) (?=[^\p{{Ll}}\s,;:.…])
    | [。！？] [”’」』）]* {FOOTNOTE_MARK}* (?P<gap>\s*) (?=\S)
    | (?<=\S) (?P<gap>\ *\n[^\S\n]*\n\s*+) (?=\S)
    """,
    regex.VERBOSE,
)
_ABBREVIATION = deferred(
    r"""(?:
        (?<![\p{L}\d'’]) (?: \p{L} | \p{L}{1,2}(?:\.\p{L}{1,2})+ | (?i:
            mr|mrs|ms|dr|prof|st|jr|sr|sra|mme|mlle|inc|ltd|co|corp|dept|gov|sen|rep|gen|rev|mt
          | vs|cf|al|approx|ca|est|excl|incl|max|min|fig|vol|pp|sec|art|para|ch|ed|ver|tel|ave
          | jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|okt|nov|dec|dez
          | abs|nr|bzw|ggf|gem|vgl|inkl|zzgl|evtl|lit|ziff|mio|mrd|sog|str|bspw|env|ex|núm|pág|ej
        ))
      | (?i:\b(?:de[mnrs]|das|die|am|im|zu[mr]|vom|ab|bis|jeden)\ \d{1,2})  # German ordinals
    )$""",
    regex.VERBOSE | regex.REVERSE,
)
_BEFORE_NUMBER = deferred(r"(?i)\bnos?$")
_MONTH = deferred(r"(?:Januar|Februar|März|April|Mai|Ju[nl]i|August|\w+(?:ember|ober))\b")
# An aside in brackets can hold a full stop. One this long is more likely a bracket left open.
_LONGEST_ASIDE = 300


def sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence of a block."""
    first, *rest = possible_sentences(text)
    spans = [first]
    for start, end in rest:
        begun, stopped = spans[-1]
        before = text[max(begun, stopped - _LONGEST_ASIDE) : stopped]
        is_paragraph = text.count("\n", stopped, start) > 1
        if not is_paragraph and in_doubt(before, text[start : start + _LONGEST_ASIDE]):
            spans[-1] = begun, end
        else:
            spans.append((start, end))
    return spans


def possible_sentences(text: str) -> list[tuple[int, int]]:
    """Also split where there is doubt. Stores hold hashes of these, so they must not change."""
    spans, start = [], 0
    for match in _END.finditer(text):
        if match["stop"] and not _ends_sentence(text, start, match):
            continue
        spans.append((start, match.start("gap")))
        start = match.end()
    return [*spans, (start, len(text))]


def _ends_sentence(text: str, start: int, match: "regex.Match[str]") -> bool:
    stop, following = match.start("stop"), match.end()
    recent = text[max(start, stop - _LONGEST_ASIDE) : following]
    coming = text[following : following + _LONGEST_ASIDE]
    if recent.rfind("(") > recent.rfind(")") and ")" in coming:
        return False
    if match["stop"] != ".":
        return not match["stop"].startswith("..")
    if stop - start < 20 and unnumbered(text[start:following] + "Word") == "Word":
        return False
    before = text[max(0, stop - 16) : stop]
    if before[-1:].isdigit() and _is_day(before) and _MONTH.match(text, following):
        return False
    if text[following].isdigit() and _BEFORE_NUMBER.search(before):
        return False
    return not _ABBREVIATION.search(before)


def _is_day(before: str) -> bool:
    return not before[-3:].isdigit() or len(before) < 3
