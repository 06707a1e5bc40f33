"""Telling a remark about the conversation, which needs no source, from a statement of fact.

To take a fact for a remark would let it pass unchecked. So this knows only remarks, as a small
grammar: each clause has a known opening, then only words about the conversation, and perhaps a
short topic. All else is a fact, including "Yes." and any sentence with a value or a name.
"""

import re
from collections.abc import Iterable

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
_UNKNOWN = _any("""
    th(?:is|at) it the_answer an_answer your_question for_sure anything
    (?:(?:any|enough|th(?:is|at))_)?(?:reliable_|relevant_)?(?:information|sources?) a_source
""")
# Nothing in it may begin a second clause, which would be stated.
_LINKING = _any("that which who why how when since because as so given though although")
# Nor may it be about the two who talk: "I'm not sure if you realise it is free" says that it is.
_ASKED = rf"(?!_to\b)(?:_you_(?:can|may|must))?(?:_(?!(?:{_LINKING}|you|i)\b)[\w'-]+){{1,10}}"
# "I found no fee" and "I don't know of any fee" suggest that there is none, and are facts.
_ADMISSION = re.compile(
    rf"""
    (?:i'm_afraid_)?i(?:_(?:really|honestly|still))?
    (?:(?:_don't|_do_not)_(?:know|have)|(?:'m|_am)_(?:not_(?:sure|certain)|unsure)|_have_no_idea
      |(?:_can't|_cannot|_couldn't|_could_not|_didn't|_did_not
         |(?:'m|_am|_was)_(?:unable|not_able)_to|_wasn't_able_to)
       _(?:find|say|tell|answer|confirm|verify|determine|help_with))
    (?:_{_UNKNOWN})?(?:_to_(?:say|answer)(?:_th(?:is|at))?)?
    (?:_(?:about|on)(?:_th(?:is|at)|(?:_the|_\w+'s)?(?:_{_WORD}){{1,2}})|_(?:whether|if){_ASKED})?
    """.replace("_", "[ ]"),
    re.VERBOSE,
)
_APOLOGY = re.compile(r"(?:i'm |i am )?sorry|unfortunately")
_REMARK = re.compile(rf"{_PHRASE}|{_OPENING}(?:_{_TALK})*(?:_{_TOPIC})?".replace("_", " "))
# Too loose for a sentence, where "There are two notes" may be about a page.
_LEAD_IN_WORD = re.compile(
    _any(rf"""
        (?:{_TALK})(?:e?[sd])? is are there can may also here below following two three four five
        several worth noting read tables? caveats? differences?
    """)
)
_BETWEEN_CLAUSES = re.compile(r"[,.:!?()…—–]|(?<!tl);| - |\b(?:and|but)\b")
_NAME = re.compile(r"(?<=[\w,] )(?!I\b)\w*[A-Z]")
_SMILES = re.compile("[🙂😊😀👋🙏]")
_LONGEST = 200


def is_remark(sentence: str) -> bool:
    text = _plain(sentence)
    if len(text) > _LONGEST or any(not value.weak for value in values(text)):
        return False
    clauses = _clauses(text)
    others = [clause for clause in clauses if not _ADMISSION.fullmatch(clause)]
    # Only an admission may have a name. And "Sorry." alone may mean no.
    if others != clauses:
        others = [clause for clause in others if not _APOLOGY.fullmatch(clause)]
    has_name = others and _NAME.search(text)
    return bool(clauses) and not has_name and all(map(_is_remark, others))


def is_admission(sentence: str) -> bool:
    """A remark that says only that its writer does not know."""
    return is_remark(sentence) and any(map(_ADMISSION.fullmatch, _clauses(_plain(sentence))))


def is_talk(words: Iterable[str]) -> bool:
    """Whether a lead-in's words, in lower case, are all about the answer itself."""
    return all(map(_LEAD_IN_WORD.fullmatch, words))


def _plain(sentence: str) -> str:
    return _SMILES.sub("", spellings(sentence)[-1]).replace("’", "'")


def _clauses(text: str) -> list[str]:
    found = (" ".join(clause.split()) for clause in _BETWEEN_CLAUSES.split(text.lower()))
    return [clause for clause in found if clause]


def _is_remark(clause: str) -> bool:
    polite = re.sub(r"(?:don't|do not) hesitate|no problem", "", clause)
    return bool(_REMARK.fullmatch(clause)) and not negations(polite)
