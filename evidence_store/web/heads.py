"""Read a response's head as leniently as a browser does, but never guess where its body ends."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from evidence_store.web.bodies import BodyError
from evidence_store.web.errors import FetchError
from evidence_store.web.headers import by_name

MAX_HEAD_BYTES = 2**18
"""As in Chromium. Interim responses count towards it."""

_START = re.compile(rb"(?:\s*|.{1,4}?)(?=HTTP)", re.IGNORECASE | re.DOTALL)
_END = re.compile(rb"\n\r?\n")
_STATUS_LINE = re.compile(rb"HTTP(?:/[\d.]*)?[ \t]+([1-9]\d\d)(?!\d)", re.IGNORECASE)
_FOLD = re.compile(rb"\n[ \t]+")
_FIELD = re.compile(rb"([!#-'*+.^-`|~\w-]+)[ \t]*:(.*)")
_NO_LENGTH = re.compile(r"-[0-9]+|[^0-9]*")
_LENGTH = re.compile(r"[0-9]{1,18}")


class InvalidHeadError(FetchError):
    def __init__(self, sender: str) -> None:
        super().__init__(f"{sender} did not answer in valid HTTP.")


@dataclass(frozen=True, slots=True)
class Head:
    status: int
    fields: list[tuple[str, str]]
    """With lower-case names."""

    @property
    def headers(self) -> dict[str, str]:
        return by_name(self.fields)

    @property
    def transfer_codings(self) -> list[str]:
        names = (value.partition(";")[0].strip() for value in self._values("transfer-encoding"))
        return [name for name in names if name not in ("", "identity")]

    def framing(self) -> str:
        """The one header line that says where the body ends. With none, it ends at the close."""
        if "chunked" in (codings := self.transfer_codings):
            if codings[-1] != "chunked":
                raise BodyError("The body's end is unclear: it is encoded again after chunking.")
            return "Transfer-Encoding: chunked\r\n"
        written = [v for v in self._values("content-length") if not _NO_LENGTH.fullmatch(v)]
        if not written:
            return ""
        if not all(map(_LENGTH.fullmatch, written)) or len(set(map(int, written))) > 1:
            raise BodyError("The body's end is unclear: its Content-Length is not one number.")
        return f"Content-Length: {written[0]}\r\n"

    def _values(self, wanted: str) -> list[str]:
        lines = (value for name, value in self.fields if name == wanted)
        return [value.strip().lower() for line in lines for value in line.split(",")]


def read_head(read: Callable[[], bytes], sender: str) -> tuple[Head, bytes]:
    """The final head, and what was read beyond it. `sender` is its name in errors."""
    data = bytearray()
    start = searched = 0
    while True:
        end = _END.search(data, searched, MAX_HEAD_BYTES)
        if not end:
            if len(data) >= MAX_HEAD_BYTES:
                limit = MAX_HEAD_BYTES >> 10
                raise FetchError(f"{sender} sent headers past the limit of {limit} KiB.")
            if not (more := read()):
                raise InvalidHeadError(sender)
            searched = max(start, len(data) - 2)
            data += more
            continue
        text = bytes(data[start : end.end()])
        start = searched = end.end()
        # Interim responses, such as 103 Early Hints, and stray empty lines come first.
        if text.strip() and (head := _parse(text, sender)).status >= 200:
            return head, bytes(data[start:])


def _parse(text: bytes, sender: str) -> Head:
    start = _START.match(text)
    status = start and _STATUS_LINE.match(text, start.end())
    if not status or status[1] == b"101":
        raise InvalidHeadError(sender)
    # A first header that is indented continues nothing.
    rest = b"\n".join(text[status.end() :].splitlines()[1:]).lstrip()
    found = map(_FIELD.fullmatch, _FOLD.sub(b" ", rest).splitlines())
    return Head(int(status[1]), [(f[1].decode().lower(), _text(f[2]).strip()) for f in found if f])


def _text(value: bytes) -> str:
    value = value.replace(b"\0", b" ")  # RFC 9110, section 5.5
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("latin-1")
