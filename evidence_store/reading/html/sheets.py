"""A page's own style sheets: the rules that can change what it says, as tinycss2 parses them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2

SCREEN_WIDTH = 1280

_MATTERS = re.compile(
    r"""(?<![\w-]) (?:
        (?:display|(?:content-)?visibility|font-weight|vertical-align) \s*:
      | (?:(?:background-)?clip|clip-path) \s*:
      | --[\w-]+ \s*:\s* (?:none\b|(?=["']|attr\(|var\())
      | text-decoration[\w-]* \s*: [^;}]{0,80} line-through
      | (?:top|left|text-indent) \s*:\s* -
      | (?P<blank> (?:opacity|font-size|(?:max-)?height|width) \s*:\s* 0 (?![.\d]*[1-9])
                 | font(?:-size)? \s*:\s* (?:0\s*/|[12]px)
                 | color \s*:\s* (?:transparent|white|\#fff(?:fff)?)\b )
      | (?:opacity|max-height) \s*: | scale \s*:\s* 0
      | (?:transform|filter) \s*: (?=[^;}]{0,80}? (?:scale[xy]?|opacity)\(0[,)%])
      | (?:background|(?:-webkit-)?mask|list-style)(?:-image)? \s*: (?=[^;}]{0,80}? url\()
      | list-style(?:-type)? \s*:\s* (?=["'])
    ) (?:url\([^"')]*\)|[^;}"']|"[^"]*"|'[^']*')*""",
    re.IGNORECASE | re.VERBOSE,
)
# A rule in which no string or comment has a brace. Leaving it out cannot change the parse.
_QUOTED = r""""[^"{}\n]*+(?<!\\)"|'[^'{}\n]*+(?<!\\)'|/\*[^{}*]*+\*/"""
_PLAIN_RULE = re.compile(
    rf"""(?:\A|(?<=[{{}}]))((?:[^{{}}"'@;/(]++|(?<!url)\(|@font-face|{_QUOTED})++"""
    rf"""\{{(?:[^{{}}"'/]++|/(?!\*)|{_QUOTED})*+\}})"""
)
_ASIDES = re.compile(r"/\*.*?\*/|(?<!\\)\([^()]*\)|(?<!\\)\[[^\]]*\]", re.DOTALL)
_SHOWS = re.compile(r"display\s*:\s*(?!none)\w|visibility\s*:\s*visible", re.IGNORECASE)
_ADDS = re.compile(r":(?:before|after|marker)", re.IGNORECASE)
_COMBINATOR = re.compile(r"[\s>+~]+")
_ATTRIBUTE_ALONE = re.compile(r"(?<=[\s>+~])(?=\[)")
_CODE_POINT = re.compile(r"\\([\da-fA-F]{1,5}) ?")
_NAME = re.compile(r"[.#](?:[\w-]|\\.)+")
_WIDTH = re.compile(r"\((?:(min|max)-(?:device-)?width:|width([<>])=?)(\d*\.?\d+)(px|r?em)\)")
_PART = re.compile(r"::part\(\s*([\w-]+)\s*\)")
_SLOTTED = re.compile(r"(\S?)::slotted\((.*)\)")
_PICTURING = re.compile(r"(?:background|(?:-webkit-)?mask|list-style)(?:-image|-type)?")
_DEEPEST = 10


class Applies(IntEnum):
    """On a desktop screen."""

    NO = 0
    PERHAPS = 1
    YES = 2


class Declared(NamedTuple):
    value: str
    important: bool


class Rule(NamedTuple):
    selector: str
    declarations: Mapping[str, Declared]
    applies: Applies
    layered: bool = False


def rules(sheet: str, media: str, present: Set[str]) -> tuple[Rule, ...]:
    """`present` has the page's classes and ids, as `.name` and `#name`.

    tinycss2 reads a megabyte a second, so rules that cannot matter here are left out first.
    """
    kept = (
        piece
        for piece, needs in _pieces(sheet)
        if any(all(name in present for name in names) for names in needs)
    )
    return _parsed("".join(kept), _applies(media))


def steps(selector: str) -> list[str]:
    """The compound selectors between its combinators, without their arguments."""
    selector = _CODE_POINT.sub(lambda match: "\\" + chr(int(match[1], 16)), selector)
    selector = _ATTRIBUTE_ALONE.sub("*", selector)
    return _COMBINATOR.split(_ASIDES.sub("", _ASIDES.sub("", selector)).strip())


def names_in(step: str) -> list[str]:
    return [name.replace("\\", "") for name in _NAME.findall(step)]


@lru_cache(maxsize=1 << 12)
def inline(style: str) -> Mapping[str, Declared]:
    return _declarations(tinycss2.parse_blocks_contents(_cut_down(style)))


def _cut_down(declarations: str) -> str:
    """To those that matter. Whether a blank hides anything depends on the others."""
    found = list(_MATTERS.finditer(declarations))
    if found and ("/*" in declarations or any(match["blank"] for match in found)):
        return declarations
    return ";".join(match[0] for match in found)


@lru_cache(maxsize=32)  # a site's pages share their sheets
def _pieces(sheet: str) -> list[tuple[str, list[list[str]]]]:
    """Each with the names that one of its selectors needs, cut down to what matters."""
    pieces: list[tuple[str, list[list[str]]]] = []
    for index, piece in enumerate(_PLAIN_RULE.split(sheet)):
        selectors, _, declarations = piece.partition("{")
        if index % 2 == 0:
            pieces += [(piece, [[]])] if piece else []
        # All of a pseudo-element's declarations have a say in how its characters stand.
        elif kept := declarations[:-1] if _ADDS.search(selectors) else _cut_down(declarations[:-1]):
            needs = [_needs(each, kept) for each in _ASIDES.sub("", selectors).split(",")]
            pieces.append((f"{selectors}{{{kept}}}", needs))
    return pieces


def _needs(selector: str, rule: str) -> list[str]:
    """A rule that shows an element matters even if only a script could make it apply."""
    own = (
        names_in(steps(selector)[-1]) if _SHOWS.search(rule) and not _ADDS.search(selector) else []
    )
    return own[:1] or names_in(" ".join(steps(selector)))


@lru_cache(maxsize=128)
def _parsed(sheet: str, applies: Applies) -> tuple[Rule, ...]:
    return tuple(_rules(tinycss2.parse_stylesheet(sheet), Rule("", {}, applies), _DEEPEST))


def _rules(nodes: Iterable[Any], outer: Rule, depth: int) -> Iterator[Rule]:
    for node in nodes:
        if node.type not in ("qualified-rule", "at-rule") or not node.content or not depth:
            continue
        if node.type == "qualified-rule":
            within = [outer._replace(selector=s) for s in _selectors(node.prelude, outer.selector)]
        else:
            within = list(_conditioned(outer, node.lower_at_keyword, node.prelude))
        contents = tinycss2.parse_blocks_contents(node.content) if within else []
        declarations = _declarations(contents)
        for rule in within:
            if rule.selector and declarations:
                yield rule._replace(declarations=declarations)
            yield from _rules(contents, rule, depth - 1)


def _selectors(prelude: Iterable[Any], outer: str) -> Iterator[str]:
    parts: list[list[Any]] = [[]]
    for token in prelude:
        if token == ",":
            parts.append([])
        elif token.type != "comment":
            parts[-1].append(token)
    for part in parts:
        selector = _flattened("".join(token.serialize() for token in part).strip())
        yield selector.replace("&", outer) if "&" in selector else f"{outer} {selector}".strip()


def _flattened(selector: str) -> str:
    """For a tree whose shadow roots have been put in their hosts, with their slots filled."""
    selector = _PART.sub(r' [part~="\1"]', selector)
    return _SLOTTED.sub(lambda found: f"{found[1] or 'slot'} > {found[2]}", selector)


def _conditioned(outer: Rule, keyword: str, prelude: Iterable[Any]) -> Iterator[Rule]:
    if keyword == "layer":
        yield outer._replace(layered=True)
    elif keyword == "media":
        yield outer._replace(applies=min(outer.applies, _applies(tinycss2.serialize(prelude))))
    elif keyword in ("supports", "container", "scope"):
        yield outer._replace(applies=min(outer.applies, Applies.PERHAPS))


def _applies(media: str) -> Applies:
    queries = (re.split(r"\band\b", query) for query in media.lower().split(","))
    return max(min(_holds("".join(test.split())) for test in query) for query in queries)


def _holds(test: str) -> Applies:
    if width := _WIDTH.fullmatch(test):
        pixels = float(width[3]) * (1 if width[4] == "px" else 16)
        is_least = width[1] == "min" or width[2] == ">"
        holds = pixels <= SCREEN_WIDTH if is_least else pixels >= SCREEN_WIDTH
        return Applies.YES if holds else Applies.NO
    if test.removeprefix("only") in ("", "all", "screen", "notprint"):
        return Applies.YES
    return Applies.NO if test.removeprefix("only") in ("print", "speech") else Applies.PERHAPS


def _declarations(contents: Iterable[Any]) -> dict[str, Declared]:
    found: dict[str, Declared] = {}
    for node in contents:
        if node.type != "declaration":
            continue
        tokens = [token for token in node.value if token.type != "comment"]
        value = "".join(token.serialize() for token in tokens).strip()
        if node.lower_name != "content" and not any(token.type == "string" for token in tokens):
            value = value.lower()
        name = node.lower_name.replace("text-decoration-line", "text-decoration")
        if _PICTURING.fullmatch(name) and (drawn := _drawn(tokens)):
            found["picture"] = Declared(drawn, node.important)
        if node.important or not found.get(name, Declared("", False)).important:
            found[name] = Declared(value, node.important)
    return found


def _drawn(tokens: Iterable[Any]) -> str:
    """The address of the picture that a value names, or the characters of its bullet."""
    for token in tokens:
        if token.type in ("url", "string"):
            return str(token.value)
        if token.type == "function" and token.lower_name == "url":
            return _drawn(token.arguments)
    return ""
