"""Whether a stop may belong to a name, a title or an abbreviation, and so not end its sentence.

No list of abbreviations is complete, but the words that only begin sentences are few. So a stop
after what looks like an abbreviation ends a sentence only before one of them.
"""

from evidence_store.language.patterns import deferred
from evidence_store.language.tokens import unnumbered

_OPENERS = """
    the a an this that these those it its we our you your they their he his she her i my there here
    all any each every some no none neither nothing both either such other most many more only one
    anyone everyone please if when where while unless although though because since once whether
    however but and or so yet also then thus therefore otherwise instead moreover furthermore
    additionally accordingly finally not what which who why how do does is are can should see note
    der die das den dem des ein eine einen dies diese dieser dieses es er sie wir ich du ihr ihre
    unsere wenn soweit sofern falls aber und oder doch auch denn da dabei dazu damit daher dann wie
    wer was alle so hier nun le la les l un une ce cette ces il ils elle nous vous je si mais et
    el los las una este esta lo pero
"""
# These begin sentences too, but may also go on with a title: "Panic! At the Disco".
_PREPOSITIONS = """
    in on at for to by with without as from after before during under upon except subject despite
    notwithstanding within im am bei mit nach für zu zum zur auf aus von vor um en dans pour par
"""
_OPENING, _LINKING = (frozenset(words.split()) for words in (_OPENERS, _PREPOSITIONS))
_LAST = deferred(r"""(?r)(?P<word>[\p{L}\d]*+)(?P<stop>[.!?]+)(?P<closed>["'”’»)\]]*)$""")
_NEXT = deferred(r"""["“‘'„«(]?(?P<word>\p{L}++(?![.-]\p{L})|)(?P<more> \p{Lu}\p{Ll})?""")
# No vowel, or an ending that whole words seldom have: "mfg", "govt", "resp", "viz".
_CLIPPED = deferred(
    r"(?i)[b-df-hj-np-tv-xz]+|[a-z]{0,6}(?:[jqv]|[^i]c|[^aeioulmrp]p|[^aeiounrg]g|[dmqtv][nt](?<!tt)"
    r"|srs|sst|[^aeioult]z|iz|[^aeiou]r|[^aeiouylr]l)"
)
# Endings that a word has only when it is written out: "Union", "Site", "Users".
_WHOLE = deferred(r"\p{Lu}\p{Ll}*(?:\p{Ll}(?:ion|ing)|(?<=\p{L})[aiou][b-df-hj-np-tv-z]e|ers)")
_LONGEST_ABBREVIATION = 5


def opens_sentences(word: str) -> bool:
    return word.lower() in _OPENING or word.lower() in _LINKING


def in_doubt(before: str, after: str) -> bool:
    """Of the boundary between two possible sentences."""
    last, following = _LAST.search(before), _NEXT.match(after)
    if _is_quoted(before, after):
        return True
    if not last or not following or unnumbered(after) != after:
        return False
    word, opener = last["word"], following["word"].lower()
    if last["stop"] != ".":
        is_title = opener in ("the", "a", "an") and bool(following["more"])
        is_name = word != word.lower() or bool(last["closed"])
        return is_name and (opener not in _OPENING or is_title)
    if last["closed"] or opens_sentences(opener) or not word.isalpha():
        return False
    if _WHOLE.fullmatch(word):
        return False
    if word.isupper():  # an acronym has no stop of its own, unless all is in capitals
        return following["word"].isupper() and len(word) <= _LONGEST_ABBREVIATION
    is_short = len(word) <= _LONGEST_ABBREVIATION and word != word.upper()
    return bool(_CLIPPED.fullmatch(word)) or (
        is_short and (word[0].isupper() or after[0].isdigit())
    )


def _is_quoted(before: str, after: str) -> bool:
    """Inside quotation marks that the sentence opened, as in: He denied "It is over. I won"."""
    if before.rfind("“") > max(before.rfind("”"), before.rfind("„")) and "„" not in before:
        return "”" in after
    opened = before.rfind('"')
    is_open = opened > 0 and before[opened - 1] in " (" and before[opened + 1 : opened + 2].strip()
    return bool(is_open) and '"' in after
