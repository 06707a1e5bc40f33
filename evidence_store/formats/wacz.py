"""Read the pages in a WACZ: a ZIP of WARC files, or of other WACZ files, with their hashes.

Its indexes and lists of pages only repeat the WARC files, so they are not read.
"""

import json
import posixpath
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import TemporaryFile
from typing import Any, BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from evidence_store.errors import InputError
from evidence_store.formats.digests import Digest
from evidence_store.formats.warc import read_arc, read_warc
from evidence_store.models.base import storable
from evidence_store.models.captures import Capture
from evidence_store.web.bodies import GZIP_MAGIC

ZIP_MAGIC = b"PK\x03\x04"

MAX_MANIFEST_BYTES = 16 << 20
MAX_GROWTH = 200
"""Of the members that are read, against the size of the ZIP. A plain WARC grows about 10 times."""
MAX_PACKED_GROWTH = 10
"""For members that are compressed already, and so will grow again."""
MAX_DEPTH = 2

_MANIFEST = "datapackage.json"
_MANIFEST_DIGEST = "datapackage-digest.json"
_ARCHIVE = re.compile(r".*\.(?:w?arc(?:\.gz)?|wacz)|(?:.*/)?archive/.*[^/]", re.IGNORECASE)
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_ENCRYPTED = 0x1
_PIECE = 2**20


def open_zip(stream: BinaryIO) -> ZipFile | None:
    """None if it is damaged or cut short."""
    try:
        archive = ZipFile(stream)
    except _ZIP_ERRORS:
        return None
    # If a multi-WACZ is cut, zipfile may find the directory of a WACZ inside it.
    starts = (member.header_offset for member in archive.infolist())
    return archive if min(starts, default=0) == 0 else None


def is_wacz(archive: ZipFile) -> bool:
    return _root(archive) is not None and any(map(_is_archive, archive.namelist()))


def read_wacz(archive: ZipFile, depth: int = 1) -> Iterator[Capture | InputError]:
    """As `read_warc`, for each member. A fault of the whole is raised before any is read."""
    root = _root(archive) or ""
    members = [member for member in archive.infolist() if _is_archive(member.filename)]
    _check_growth(archive, members)
    listed = _listed(archive, root)
    for member in members:
        path = member.filename.removeprefix(root)
        try:
            if path not in listed:
                raise InputError(f"It is not listed in {_MANIFEST}, so it was skipped.")
            for found in _in_member(archive, member, listed[path], depth):
                yield _placed(path, found) if isinstance(found, InputError) else found
        except InputError as error:
            yield _placed(path, error)
    for path in sorted(listed.keys() - {member.filename.removeprefix(root) for member in members}):
        yield _placed(path, InputError(f"It is listed in {_MANIFEST}, but is not in the file."))


def _root(archive: ZipFile) -> str | None:
    """The manifest's folder. Zipping an unpacked WACZ again puts it all in one."""
    found = (re.fullmatch(r"([^/]+/)?datapackage\.json", name) for name in archive.namelist())
    return min((match[1] or "" for match in found if match), key=len, default=None)


def _is_archive(path: str) -> bool:
    return bool(_ARCHIVE.fullmatch(path)) and not posixpath.basename(path).startswith(".")


def _placed(path: str, error: InputError) -> InputError:
    return InputError(f"{storable(path[-200:])!r}: {error}")


def _check_growth(archive: ZipFile, members: list[ZipInfo]) -> None:
    """zipfile stops at the size that a member declares, so the declared sizes can be trusted."""
    needed = 0.0
    for member in members:
        try:
            with _opened(archive, member) as stream:
                packed = stream.read(len(ZIP_MAGIC)).startswith((GZIP_MAGIC, ZIP_MAGIC))
        except InputError:
            packed = False  # It is reported in its turn.
        needed += member.file_size / (MAX_PACKED_GROWTH if packed else MAX_GROWTH)
    if needed > archive.start_dir:  # where the members' data ends
        raise InputError(
            f"The WACZ unpacks to more than the limit of {MAX_GROWTH} times its size, or "
            f"{MAX_PACKED_GROWTH} times for compressed members. If you trust it, unpack it."
        )


def _listed(archive: ZipFile, root: str) -> dict[str, Digest | None]:
    """The archives that the manifest lists, with their hashes."""
    manifest = _small(archive, root + _MANIFEST)
    if root + _MANIFEST_DIGEST in archive.namelist():
        stated = _object(_small(archive, root + _MANIFEST_DIGEST), _MANIFEST_DIGEST).get("hash")
        if (digest := Digest.parse(str(stated))) and not digest.matches([manifest]):
            raise InputError(
                f"Its {_MANIFEST} does not match {_MANIFEST_DIGEST}, so the WACZ was changed "
                "after it was made. Nothing was read. Get a sound copy."
            )
    resources = _object(manifest, _MANIFEST).get("resources")
    if not isinstance(resources, list) or not all(isinstance(r, dict) for r in resources):
        raise InputError(f"Its {_MANIFEST} has no list of resources. Export the WACZ again.")
    held = set(archive.namelist())
    listed = {}
    for resource in resources:
        path = str(resource.get("path")).removeprefix("./")
        # In a multi-WACZ, the path may be where the member was downloaded from.
        if root + path not in held and root + str(resource.get("name")) in held:
            path = str(resource["name"])
        if _is_archive(path):
            stats = resource.get("stats")  # as in WACZ 1.0
            stated = (stats if isinstance(stats, dict) else {}) | resource
            listed[path] = Digest.parse(str(stated.get("hash")))
    return listed


def _small(archive: ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.file_size > MAX_MANIFEST_BYTES:
        limit = MAX_MANIFEST_BYTES >> 20
        raise InputError(f"Its {posixpath.basename(name)} is past the limit of {limit} MiB.")
    with _opened(archive, member) as stream:
        return stream.read(member.file_size + 1)


def _object(data: bytes, name: str) -> dict[str, Any]:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise InputError(f"Its {name} is not a JSON object. Export the WACZ again.")
    return value


def _in_member(
    archive: ZipFile, member: ZipInfo, digest: Digest | None, depth: int
) -> Iterator[Capture | InputError]:
    """The hash is checked first, because a page that has been handed on cannot be taken back."""
    # A record's own digests do not cover its URL or date, so any record may be the changed one.
    if not _is_intact(archive, member, digest):
        raise InputError(
            "It does not match its hash in the WACZ, so it was changed or damaged. None of it was "
            "read. Get a sound copy."
        )
    yield from _pages(archive, member, depth)


def _is_intact(archive: ZipFile, member: ZipInfo, digest: Digest | None) -> bool:
    try:
        with _opened(archive, member) as stream:
            pieces = iter(partial(stream.read, _PIECE), b"")
            return digest.matches(pieces) if digest else sum(map(len, pieces)) == member.file_size
    except InputError:
        return False


def _pages(archive: ZipFile, member: ZipInfo, depth: int) -> Iterator[Capture | InputError]:
    with _opened(archive, member) as stream:
        name = member.filename.lower()
        if name.endswith(".wacz"):
            yield from _nested(stream, depth + 1)
        else:
            yield from read_arc(stream) if name.endswith((".arc", ".arc.gz")) else read_warc(stream)


def _nested(stream: BinaryIO, depth: int) -> Iterator[Capture | InputError]:
    if depth > MAX_DEPTH:
        raise InputError(f"WACZ files are nested past the limit of {MAX_DEPTH}. Unpack the outer.")
    with TemporaryFile() as spool:  # A member can seek only by reading itself again.
        shutil.copyfileobj(stream, spool)
        inner = open_zip(spool)
        if not inner or not is_wacz(inner):
            raise InputError("It is no WACZ, or is damaged.")
        yield from read_wacz(inner, depth)


@contextmanager
def _opened(archive: ZipFile, member: ZipInfo) -> Iterator[BinaryIO]:
    if member.flag_bits & _ENCRYPTED:
        raise InputError("The ZIP needs a password. Unpack it.")
    # zipfile does not limit how far one read of another method expands.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError("The ZIP has a compression that WACZ does not use. Unpack it.")
    try:
        with archive.open(member) as stream:
            yield cast(BinaryIO, stream)
    except InputError:  # which is a ValueError too
        raise
    except _ZIP_ERRORS:
        raise InputError("The ZIP data is damaged. Copy the file again.") from None
