"""What the schemas of statutes, manuals and papers call their parts, in lower case."""


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


TITLES = _names(
    "title heading header head hd subheading crossheading subject marginalnote sti.art titel"
    " gliederungstitel langue doctitle h1 h2 h3 h4 h5 h6"
)
NUMBERS = _names(
    "num number pnumber enum label no sectno enbez gliederungsbez ti.art no.parag no.p dt"
)
PARAGRAPHS = _names("p para simpara txt text content chapeau continuation proviso alinea al la")
BLOCKS = PARAGRAPHS | _names(
    "paragraph list itemizedlist orderedlist unorderedlist blocklist ul ol dl dd li item listitem"
    " table tgroup tabular quotedstructure quotedcontent blockamendment blockquote pre div section"
)
LISTS = _names("list itemizedlist orderedlist unorderedlist blocklist ul ol li item listitem")
NOTES = _names("note footnote authorialnote fn sidenote")
METADATA = _names("meta metadata teiheader")
PICTURES = _names("img image graphic inline-graphic imagedata")
STRUCK = _names("del s strike deleted deletedtext deleted-phrase repeal")
NOT_IN_FORCE = _names("repealed prospective proposed deleted omitted expired discarded")
STYLES = {
    **dict.fromkeys(("b", "strong", "bold"), "b"),
    **dict.fromkeys(("sup", "su", "superior", "superscript", "footnoteref", "noteref"), "sup"),
    **dict.fromkeys(("sub", "inferior", "subscript"), "sub"),
    **dict.fromkeys(_names("i u em e emph emphasis italic hi span inline smallcaps ins"), "span"),
}
TABLE_PARTS = {name: name for name in _names("table caption thead tbody tfoot tr td th")} | {
    "row": "tr",
    "entry": "td",
    "cell": "td",
    "ent": "td",
    "tgroup": "table",
    "gpotable": "table",
    "boxhd": "tr",
    "ched": "th",
}
# The United States Government Publishing Office numbers its typefaces.
TYPEFACES = {"51": "sup", "52": "sub", "53": "sup", "54": "sub"}
BREAKS = {"br": "<br>", "eol": " ", "lb": " ", "break": "<br>"}
