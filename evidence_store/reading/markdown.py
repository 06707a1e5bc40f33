"""Markdown, read through the HTML that it stands for."""

import re

from markdown_it import MarkdownIt

from evidence_store.models.texts import Text
from evidence_store.reading.converted import drafts_in
from evidence_store.reading.document import ParsedBody
from evidence_store.reading.limits import MAX_MARKDOWN_LINES, MAX_MARKDOWN_NESTING, enforce
from evidence_store.reading.lines import line_count
from evidence_store.reading.outline import first_heading, outline
from evidence_store.reading.typography import tidy

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?=[\w-]+ ?[:=])(.*?)\n\1[ \t]*(?:\r?\n|\Z)", re.S
)
_FIELD = re.compile(r"^([\w-]+) ?[:=](.+)", re.MULTILINE)


def read_markdown(source: str) -> ParsedBody:
    enforce(MAX_MARKDOWN_LINES, line_count(source), "lines of Markdown")
    metadata = {}
    if front := _FRONT_MATTER.match(source):
        metadata = {name: tidy(value).strip("\"'") for name, value in _FIELD.findall(front[2])}
        source = source[front.end() :]
    # The parser silently drops what lies deeper than its own limit, so ours comes first.
    markdown = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_NESTING + 2})
    markdown.enable(["table", "strikethrough"])
    tokens = markdown.parse(source)
    enforce(MAX_MARKDOWN_NESTING, max((t.level for t in tokens), default=0), "nested blocks")
    blocks = outline(drafts_in(markdown.renderer.render(tokens, markdown.options, {})))
    title = metadata.get("title") or first_heading(blocks)
    text = Text(blocks=blocks, title=title, language=metadata.get("lang") or None)
    return ParsedBody(text, metadata=metadata)
