"""The zip file of XML parts that an office document is."""

import posixpath
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from evidence_store.reading.limits import (
    MAX_BODY_BYTES,
    MAX_UNPACKED_BYTES,
    MAX_ZIP_ENTRIES,
    Unreadable,
    enforce,
)
from evidence_store.reading.typography import tidy
from evidence_store.reading.xml.trees import Element, parse

_DAMAGED = "the zip file is damaged or cut short"
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
_ENCRYPTED = 0x1


class Link(NamedTuple):
    kind: str
    target: str


class Package:
    def __init__(self, body: bytes) -> None:
        try:
            self._zip = ZipFile(BytesIO(body))
        except _ZIP_ERRORS:
            raise Unreadable(_DAMAGED) from None
        entries = self._zip.infolist()
        enforce(MAX_ZIP_ENTRIES, len(entries), "files in a zip")
        if any(entry.flag_bits & _ENCRYPTED for entry in entries):
            raise Unreadable("the zip file needs a password")
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in entries}
        self._links: dict[str, dict[str, Link]] = {}
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def part(self, name: str) -> Element:
        if (entry := self._entries.get(name.lower())) is None:
            raise Unreadable(f"the file is damaged: it lacks its part {name[:100]}")
        # These two stop at the size that the entry declares. The others may not.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Unreadable("the zip file has a compression that office files do not use")
        self._unpacked += entry.file_size
        enforce(MAX_BODY_BYTES, entry.file_size, "bytes in one part of a zip, unpacked")
        enforce(MAX_UNPACKED_BYTES, self._unpacked, "bytes in a zip, unpacked")
        try:
            with self._zip.open(entry) as stream:
                source = stream.read(entry.file_size + 1)
        except _ZIP_ERRORS:
            raise Unreadable(_DAMAGED) from None
        return parse(source, f"the part {name[:100]}")

    def links(self, name: str) -> dict[str, Link]:
        """What a part refers to, by id. The name "" is the package itself."""
        if name not in self._links:
            folder, file = posixpath.split(name)
            listing = posixpath.join(folder, "_rels", f"{file}.rels")
            self._links[name] = {
                link.get("Id", ""): Link(
                    link.get("Type", "").rpartition("/")[2],
                    _resolved(folder, link.get("Target", "")),
                )
                for link in (self.part(listing) if listing in self else ())
            }
        return self._links[name]

    def targets(self, name: str, *kinds: str) -> list[str]:
        return list(dict.fromkeys(to for kind, to in self.links(name).values() if kind in kinds))

    def linked(self, name: str, *kinds: str) -> Iterator[Element]:
        return map(self.part, self.targets(name, *kinds))

    def checksum(self, name: str) -> str:
        """Tells pictures apart without unpacking them."""
        entry = self._entries.get(name.lower())
        return f"{entry.CRC} {entry.file_size}" if entry else name

    def properties(self) -> dict[str, str]:
        """The title and language, and when the file was made and saved."""
        names = {"title": "title", "language": "language"}
        names |= {"created": "created", "modified": "last saved"}
        return {
            ours: value
            for name in self.targets("", "core-properties")
            for core in ([self.part(name)] if name in self else [])
            for theirs, ours in names.items()
            if (value := tidy(core.findtext(f"{{*}}{theirs}") or ""))
        }


def _resolved(folder: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")


def integer(text: str | None, default: int = 0) -> int:
    try:
        return int(text or "")
    except ValueError:
        return default


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")
