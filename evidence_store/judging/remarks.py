"""Telling a remark about the conversation, which needs no source, from a statement of fact.

To take a fact for a remark would let it pass unchecked. So this knows only remarks, as a small
grammar: each clause has a known opening, then only words about the conversation, and perhaps a
short topic. All else is a fact, including "Yes." and any sentence with a value or a name.
"""

import re

from evidence_store.language.markdown import spellings
from evidence_store.language.negation import negations
from evidence_store.language.values import values


def _any(words: str) -> str:
    """A pattern for any of these. `_` stands for a space inside one."""
    return f"(?:{'|'.join(words.split())})"


_TEXT = _any("""
    answers? questions? summary overview breakdown rundown recap comparison explanation details?
    points? takeaways? findings? results? sources? references? citations? links? highlights
    version list look gist notes? conclusion background information bottom_line tl;dr
""")
_KIND = _any("short quick brief key main full long longer simple relevant important final detailed")
_TALK = _any(f"""
    {_TEXT} {_KIND} a an the this that these it i i've me my you you'd you're your we what how
    any anything something some more other else further additional follow-up each few all
    to for with up down out through into in on at of or if about as
    have need needs want like would know find found learned say says ask asking asked
    help helps helpful useful clear clearer unclear clears clarify clarifies clarification things
    explain expand elaborate summarize summarise compare check dig go walk break reach
    deeper closer again just so much very far patience sense makes were looking stands
""")
_OPENING = _any("""
    here_is here's here_are below_is below_are (?:i_)?hope(?:_th(?:is|at)_(?:is|was))? hopefully
    (?:please_|just_)?let_me(?:_know)?(?:_if_(?:anything|something)_is|_if_there's)? let's
    (?:please_)?(?:feel_free|don't_hesitate|do_not_hesitate)_to_(?:ask|reach_out|let_me_know)
    just_ask if_you(?:'d)?
    would_you_like do_you_(?:want|need|have) want_me shall_i is_there_anything(?:_else_i_can)?
    does_th(?:is|at)
    (?:i'm_|i_am_|i'd_be_)?(?:happy|glad)(?:_i_could)? i'll i_will i_can(?:_also)?
    i(?:'ve|_have)?_(?:looked|checked|reviewed|read|searched) thanks thank_you
    (?:i'm_)?sorry_for_the_(?:confusion|delay|wait) i_apologi[sz]e_for_the_(?:confusion|delay)
""")
_PHRASE = _any(f"""
    hi hello hi_there sure sure_thing certainly of_course ok okay got_it no_problem you're_welcome
    good_luck have_a_(?:good|great|nice)_day in_(?:short|brief|summary|conclusion)
    to_(?:summari[sz]e|sum_up|recap) see_below
    (?:that's_|that_is_|what_)?(?:an?_)?(?:good|great|excellent|interesting|fair)_question
    (?:the_)?(?:{_KIND}_)?{_TEXT}(?:_(?:is|are)_(?:below|as_follows))?
""")
# Too few words for a statement, and none that could begin one.
_NO_TOPIC = _any("""
    is are was were be has have had do does did can may must will should why how that which who
    when because since being it they you we all every always only free
""")
_WORD = rf"(?!{_NO_TOPIC}\b)[a-z]+"
_DOCUMENT = _any("terms policy policies pages? documents? docs documentation agreement contract")
_TOPIC = _any(rf"""
    (?:about|on|of|regarding|into|with)(?:_the|_your|_their)?(?:_{_WORD}){{1,2}}
    (?:the|their)(?:_{_WORD})?_{_DOCUMENT}(?:_says?|_for_you)?
""")
_REMARK = re.compile(rf"{_PHRASE}|{_OPENING}(?:_{_TALK})*(?:_{_TOPIC})?".replace("_", " "))
_BETWEEN_CLAUSES = re.compile(r"[,.:!?()…—–]|(?<!tl);| - |\b(?:and|but)\b")
_NAME = re.compile(r"(?<=[\w,] )(?!I\b)\w*[A-Z]")
_SMILES = re.compile("[🙂😊😀👋🙏]")
_LONGEST = 200


def is_remark(sentence: str) -> bool:
    text = _SMILES.sub("", spellings(sentence)[-1]).replace("’", "'")
    if len(text) > _LONGEST or _NAME.search(text) or any(not v.weak for v in values(text)):
        return False
    clauses = [" ".join(clause.split()) for clause in _BETWEEN_CLAUSES.split(text.lower())]
    return any(clauses) and all(_is_remark(clause) for clause in clauses if clause)


def _is_remark(clause: str) -> bool:
    polite = re.sub(r"(?:don't|do not) hesitate|no problem", "", clause)
    return bool(_REMARK.fullmatch(clause)) and not negations(polite)
