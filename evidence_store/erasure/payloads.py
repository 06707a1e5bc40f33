"""Finding the provider calls that hold a page's words."""

import re
from urllib.parse import urlsplit

from evidence_store.audit.sets import Sets
from evidence_store.db.reader import Reader
from evidence_store.erasure.wording import Wording, Words
from evidence_store.providers.adapter import JUDGE

_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|[nrtbf])")
_LEADS = """
    SELECT call_id, url, concat_ws(' ', title, text) AS text FROM (
        SELECT l.seq, url, title, text FROM record.leads AS l
        LEFT JOIN record.lead_texts AS t ON t.seq = l.seq AND t.lead = l.n
        UNION ALL
        SELECT seq, url, title, quotes::VARCHAR FROM record.generated_references
    ) JOIN record.parses USING (seq)
    WHERE url IN $sources
"""
_JUDGED = f"SELECT id, request FROM record.calls WHERE operation = '{JUDGE}' AND request <> ''"
_SAVED = (
    "SELECT id, payload, request FROM record.calls",
    # A streamed answer is in pieces in its payload, and whole only in its parse.
    "SELECT call_id, text FROM record.generated_answers JOIN record.parses USING (seq)",
)


class PayloadScan:
    """Reads every payload once. Asked again about the same words, it reads only the new ones."""

    def __init__(self) -> None:
        self._done: dict[frozenset[Words], tuple[int, set[str]]] = {}

    def quoting(self, reader: Reader, wording: Wording) -> set[str]:
        position, found = self._done.get(wording.phrases, (0, set()))
        for query in _SAVED if wording else ():
            rows = reader.stream(f"{query} WHERE seq > {position}")
            found = found | {id for id, *saved in rows if quotes(wording, *saved)}
        self._done[wording.phrases] = reader.up_to, found
        return found


def calls_holding(reader: Reader, wording: Wording, sets: Sets, scan: PayloadScan) -> set[str]:
    """Those that returned one of the `urls`, or quote the pages, whether or not as `sources`."""
    holding = {
        lead["call_id"]
        for lead in sets.rows(reader, _LEADS)
        if lead["url"] in sets["urls"] or wording.quoted_in(lead["text"], tied=True)
    }
    holding |= scan.quoting(reader, wording)
    # A judge is told the page's host, which ties even a short passage to it.
    hosts = {f"({urlsplit(url).hostname})" for url in sets["sources"]}
    for id, request in reader.stream(_JUDGED):
        named = any(host in request for host in hosts)
        if named and wording.quoted_in(_ESCAPE.sub(_unescaped, request), tied=True):
            holding.add(id)
    return holding


def quotes(wording: Wording, *saved: str | bytes | None) -> bool:
    """For what was sent to a provider or came from one, which is mostly JSON."""
    texts = (s.decode(errors="replace") if isinstance(s, bytes) else s for s in saved if s)
    return any(wording.quoted_in(_ESCAPE.sub(_unescaped, text)) for text in texts)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else " "
