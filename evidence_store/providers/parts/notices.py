"""Warnings, errors and counters, which providers lay out much alike."""

from collections.abc import Iterator

from evidence_store.models.calls import Level, Notice, Usage
from evidence_store.providers.wire.node import Node, snake_case


def notice(level: Level, node: Node, *, url: str | None = None) -> Notice:
    """From a bare message, or from an object with a message and a code."""
    code = node["tag"] or node["error_code"] or node["error_type"] or node["code"]
    if not code.text:  # a numeric code only repeats the HTTP status
        code = node["type"] or code
    message = node.text or node["message"].text or node["detail"].printed
    return Notice(level=level, code=code.printed, message=message, url=url)


def warnings_in(*arrays: Node) -> tuple[Notice, ...]:
    return tuple(notice(Level.WARNING, item) for array in arrays for item in array)


def error_in(body: Node) -> tuple[Notice, ...]:
    """The body's `error`, if it has one."""
    error = body["error"] or body["detail.error"]
    if error.text:
        message = ": ".join(dict.fromkeys([error.text, *body["message"].texts]))
        return (Notice(level=Level.ERROR, code=body["tag"].text, message=message),)
    return (notice(Level.ERROR, error),) if error else ()


def usage_in(counters: Node) -> tuple[Usage, ...]:
    """Every number in an object, by its dotted path as an SDK spells it. Money is not usage."""
    return tuple(sorted(_counted(counters, ""), key=lambda usage: usage.name))


def _counted(counters: Node, prefix: str) -> Iterator[Usage]:
    for name, counter in counters.items():
        if name.startswith("cost"):
            continue
        path = prefix + snake_case(name)
        if (quantity := counter.amount) is not None:
            yield Usage(name=path, quantity=quantity)
        yield from _counted(counter, f"{path}.")
