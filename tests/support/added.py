"""Characters that style sheets add, and what may verify then. Chromium confirms each case."""

from functools import cache
from typing import NamedTuple

from tests.support.reading import blocks


class Case(NamedTuple):
    markup: str
    rule: str
    """For its <u>, or its element of the class v."""
    shown: str | None
    """None if it must not verify."""
    needs_layout: bool = False

    @property
    def unrendered(self):
        return None if self.needs_layout else self.shown


_IN_A_SENTENCE = [
    ("3<u></u> days", "&::after{content:'0'}", "30 days"),
    ("<u>3</u> days", "&::after{content:'0'}", "30 days"),
    ("<u>3</u> days", "&::before{content:'1'}", "13 days"),
    ("<u>3</u>", "&::after{content:'0 days'}", "30 days"),
    ("<u>3</u> days", "&::after{content:'.5'}", "3.5 days"),
    ("3<u>5</u> days", "&::before{content:'.'}", "3.5 days"),
    ("3<u>5</u> days", "&::before{content:'–'}", "3–5 days"),
    ("<u title=14></u> days", "&::before{content:attr(title)}", "14 days"),
    ("<u>5</u> degrees", "&::before{content:'-'}", "-5 degrees"),
    ("<u>5</u> degrees", "&::before{content:'−'}", "−5 degrees"),
    ("<u>5</u> a day", "&::before{content:'$'}", "$5 a day"),
    ("<u>$5</u> a day", "&::before{content:'-'}", "-$5 a day"),
    ("<u>5</u> a day", "&::after{content:' €'}", "5 € a day"),
    ("5<u></u> a day", "&::after{content:'€'}", "5€ a day"),
    ("<u>5</u> a day", "&::after{content:'%'}", "5% a day"),
    ("<u>5</u> a day", "&::after{content:'k'}", "5k a day"),
    ("<u>5</u> a day", "&::before{content:'<'}", "<5 a day"),
    ("<u>5</u> a day", "&::after{content:'+'}", "5+ a day"),
    ("<u>10</u> grams", "&::after{content:'3';vertical-align:super}", "10³ grams"),
    ("<u>typical</u>", "&::before{content:'a'}", "atypical"),
    ("<u>5</u> days", "&::after{content:'0';display:none}", "5 days"),
    ("<u>5</u> days", "&::before{content:'> '}", None),
    ("<u>5</u> crowns", "&::before{content:'('}&::after{content:')'}", None),
    ("<u> 5</u> degrees", "display:inline-flex;&::before{content:'-'}", None, True),
    ("3<u></u> days", "counter-reset:n 7;&::before{content:counter(n)}", "37 days", True),
    ("<u><b>5</b></u> degrees", "&::before{content:'-'}", "-5 degrees"),
    ("<b><u></u></b><i>5</i> degrees", "&::before{content:'-'}", "-5 degrees"),
    ("<u>&lrm;5</u> degrees", "&::before{content:'-'}", "-5 degrees"),
    ("<u><i hidden>a</i>5</u> degrees", "&::before{content:'-'}", "-5 degrees"),
    ("<u>USD 5</u>", "&::before{content:'-'}", "-USD 5"),
    ("<u><b>5</b></u>", "&::before{content:'-'}b::before{content:'$'}", "-$5"),
    ("<u>5</u> degrees", "&::before{content:'-' / 'minus'}", "-5 degrees"),
    ("<u>5</u> degrees", "&::before{--sign:'-';content:var(--sign)}", "-5 degrees"),
    ("<u style=\"--c:'R$'\">5</u>", "&::before{content:var(--c,'€')}", "R$5"),
    ("<u>5</u>", "&::before{content:var(--c,'€')}", "€5"),
    ("<u>5</u> degrees", "&::before{content:'-'}&::before{content:none}", "5 degrees"),
    ("<u>5</u> degrees", "&::before{content:'-'}&::before{content:''}", "5 degrees"),
    ("<u>5</u> degrees", "&::before{content:'-'}&::before{display:none}", "5 degrees"),
    ("<u>5</u> degrees", "&::before{content:'-'}&::before{opacity:0}", None),
    ("<u>5</u> degrees", "&::before{content:'-';margin:0 8px}", None),
    ("<u>5</u> degrees", "&::before{content:'-';margin:8px;margin-right:0}", "-5 degrees"),
    ("<u>5</u> degrees", "@supports (color:red){&::before{content:'-'}}", "-5 degrees", True),
    ("<u>3</u> days", "&::after{content:'0';margin-left:1em}", "3 0 days"),
    ("<u>$5</u>", "&::before{content:'$9 ';text-decoration:line-through}", "$5"),
    ("<u>10</u>5 days", "&::after{content:'|'}", "10 5 days"),
    ("<u>5</u> days", "&::after{content:'/'}", "5 days"),
    ("$149<span class=v>95</span>", "vertical-align:super;&::after{content:''}", "$149⁹⁵"),
]
_ROW = "<table><tr><th>Fund<th>Return<tr><td>Bonds<td class=v>{}</table>"
_ITEM = "<ul><li class=v>{}</ul>"
_HEAD = "Fund | Return / Bonds | "
_OPENING_A_LINE = [
    (_ROW.format("5%"), "&::before{content:'-'}", _HEAD + "-5%"),
    (_ROW.format("5% a year or so"), "&::before{content:'-'}", _HEAD + "-5% a year or so"),
    (_ROW.format("\n 5%"), "&::before{content:'-'}", "Fund | Return"),
    (_ROW.format("5%"), "&::before{content:'– '}", "Fund | Return"),
    (_ROW.format("5%"), "&::before{content:'-';float:left}text-align:right", "Fund | Return"),
    (_ROW.format("5"), "&::before{content:'('}&::after{content:')'}", "Fund | Return"),
    (_ROW.format("5"), "&::before{content:'$'}&::after{content:'m'}", _HEAD + "$5m"),
    (_ROW.format("5"), "&::after{content:'%'}", _HEAD + "5%"),
    ("<div class=v>5%</div>", "&::before{content:'-'}", "-5%"),
    ("<div class=v>5%</div>", "&::before{content:'-'}&::first-letter{color:red}", "-5%"),
    ("<p class=v>free", "&::before{content:'Not '}&::first-letter{color:red}", "Not free"),
    ("<p class=v>5", "&::after{content:'0'}&::first-letter{color:red}", "50"),
    ("<p class=v>13 days", "&::before{content:''}&::first-letter{float:left}", "13 days"),
    ("<h3 class=v>5</h3>", "&::before{content:'€'}", "€5"),
    ("<p><u>5</u> degrees is the limit.", "&::before{content:'-'}", "-5 degrees is the limit."),
    ("<p class=v>5 days are free.", "&::before{content:'-'}", None),
    ("<p class=v>5 days are free.", "&::before{content:'– '}", None),
    ("<p class=v>5 days are free.", "&::before{content:'-';margin-right:8px}", None),
    ("<p class=v>Five days are free.", "&::before{content:'-'}", "Five days are free."),
    ("<div class=v><b>5%</b></div>", "display:flex;gap:3em;&::before{content:'-'}", None, True),
    ("<div class=v><p>5%</p></div>", "&::before{content:'-';position:absolute;left:0}", None, True),
    (_ITEM.format("5 days are free."), "&::before{content:'– '}", "5 days are free."),
    (_ITEM.format("5 days off"), "&::before{content:'-';padding-right:.5em}", "5 days off"),
    (_ITEM.format("5 days are free."), "&::before{content:'-'}", None),
    (_ITEM.format("5%"), "&::before{content:'- '}", None),
    (_ITEM.format("5 days off"), "&::before{content:counter(list-item) '. '}", "5 days off"),
    ("<pre>a\n<u>make</u></pre>", "&::before{content:'$ '}", "a\nmake"),
]
CASES = [
    *(
        Case(f"<p>It is {markup} now.</p>", rule, shown and f"It is {shown} now.", *rest)
        for markup, rule, shown, *rest in _IN_A_SENTENCE
    ),
    *(Case(*each) for each in _OPENING_A_LINE),
]
NAMES = [f"{case.markup} {case.rule}" for case in CASES]
SHEET = "".join(f"#a{n} u,#a{n} .v{{{case.rule}}}" for n, case in enumerate(CASES))
BOXES = [
    f"<h2>Case</h2><div id=a{n}>{case.markup}</div><h2>End</h2>" for n, case in enumerate(CASES)
]


@cache
def verifiable(html):
    """What may verify of each case."""
    seen = " / ".join(block.text for block in blocks(html) if block.visibility == "visible")
    return [text.partition("End")[0].strip(" /") or None for text in seen.split("Case")[1:]]
