"""Jina's text replies, whose fields stand under labels such as `URL Source:`, as its JSON."""

import re

from evidence_store.providers.wire.node import Node

_FIELDS = {
    "Title": "title",
    "URL Source": "url",
    "Description": "description",
    "Date": "date",
    "Published Time": "publishedTime",
    "Number of Pages": "numPages",
    "Warning": "warning",
}
_PAGE = re.compile(
    r"(?P<head>\s*+Title:.*\n\s*+URL Source: \S+\s*+(?:[A-Z][\w -]*+:.*\n\s*+)*?)"
    r"Markdown Content:[ \r]*\n?"
)
_RESULT = re.compile(
    r"^\[(?P<rank>\d{1,3})\] (?:Title:.*\n\[(?P=rank)\] URL Source: \S"
    r"|No content available for (?P<url>\S+))",
    re.MULTILINE,
)
_LABELLED = re.compile(r"^(?:\[\d+\] )?([A-Z][\w -]*):(.*)", re.MULTILINE)
# Lists that Jina adds on request. They are not the page's words.
_SUMMARIES = tuple(
    re.compile(rf"\n(?:\[\d+\] )?{label}:(?:\r?\n(?:- {item}|This page does not seem to ).*)++\Z")
    for label, item in (("Links/Buttons", r"\["), ("Images", r"!\["))
)


def labelled_reply(text: str) -> Node | None:
    """None for any other text."""
    data: object
    if page := _PAGE.match(text):
        data = _fields(page["head"], text[page.end() :])
    elif (first := _RESULT.match(text := text.lstrip())) and first["rank"] == "1":
        data = _results(text)
    else:
        return None
    return Node({"code": 200, "status": 20000, "data": data})


def _results(text: str) -> list[dict[str, str]]:
    starts: list[re.Match[str]] = []
    for start in _RESULT.finditer(text):
        if int(start["rank"]) == len(starts) + 1:  # a page may quote such a reply
            starts.append(start)
    results = []
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), len(text)], strict=True):
        label = rf"\n\[{start['rank']}\] (?:Markdown )?Content:"
        head, *content = re.split(label, text[start.start() : end], maxsplit=1)
        found = _fields(head, "".join(content))
        results.append({"title": "", "url": start["url"], "content": ""} if start["url"] else found)
    return results


def _fields(head: str, content: str) -> dict[str, str]:
    found: dict[str, list[str]] = {}
    for label, value in _LABELLED.findall(head):
        if label in _FIELDS:
            found.setdefault(_FIELDS[label], []).append(value.strip())
    for summary in _SUMMARIES:
        content = summary.sub("", "\n" + content.rstrip())
    fields = {name: "\n".join(values) for name, values in found.items()}
    return fields | {"content": content.strip("\r\n")}
