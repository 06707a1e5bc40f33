"""The server of a remote judge: where it is, and sending to it with every attempt recorded."""

import json
import os
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait
from contextlib import closing
from functools import partial

import httpx

from evidence_store.errors import InputError
from evidence_store.models.base import storable
from evidence_store.models.calls import Exchange
from evidence_store.models.urls import parse_url
from evidence_store.providers.adapter import JUDGE
from evidence_store.providers.chats import Chat
from evidence_store.providers.searching import LOOPBACK
from evidence_store.providers.transcripts import Transcript
from evidence_store.web.background import in_background
from evidence_store.web.bodies import BodyError
from evidence_store.web.services import TROUBLE, http_client, key_in, pieces_by

MOST_REPLY_BYTES = 2**20
_LONGEST_SECONDS = 3600


class Endpoint:
    """From the variables that the provider's own SDK reads."""

    def __init__(
        self, provider: str, chat: Chat, record: Callable[[Exchange], object], timeout: float | None
    ) -> None:
        url_variable, key_variable = f"{provider.upper()}_BASE_URL", f"{provider.upper()}_API_KEY"
        try:
            base = parse_url(os.environ.get(url_variable, "").strip() or chat.base_url)
        except InputError:  # whose words may hold a password
            raise InputError(f"Write ${url_variable} as a URL, like {chat.base_url}.") from None
        if base.username or base.password or base.search or base.hash:
            raise InputError(f"${url_variable} takes no credentials, query or fragment.")
        key, hosted = key_in(key_variable), base.host == parse_url(chat.base_url).host
        plain, local = base.protocol == "http:", bool(LOOPBACK.fullmatch(base.hostname))
        if hosted and not key:
            raise InputError(
                f"There is no key in ${key_variable}. Set it, "
                f"or name your own server in ${url_variable}."
            )
        if key and plain and not local:
            raise InputError(
                f"Over http, the key would travel to {base.host} in the clear. "
                f"Use https, or unset ${key_variable}."
            )
        # Another server only speaks the provider's format, and has its own prices.
        self.name = provider if hosted else base.host
        self.advice = f"Check the model's name, ${key_variable} and ${url_variable}."
        self._url = base.href.rstrip("/") + chat.path
        self._headers = {"content-type": "application/json", **chat.headers}
        if key:
            self._headers["authorization"] = f"Bearer {key}"
        self._record, self._timeout, self._direct = record, _seconds(timeout), plain or local

    def client(self) -> httpx.Client:
        return http_client(self._timeout, direct=self._direct)

    def post(self, client: httpx.Client, bodies: Sequence[Mapping[str, object]]) -> list[Exchange]:
        """Send all at once. The exchanges are masked, and are recorded on the caller's thread."""
        known = Exchange(payload=None, provider=self.name, operation=JUDGE)
        transcripts: list[Transcript] = []
        sending = []
        try:
            for body in bodies:
                text = storable(json.dumps(body, ensure_ascii=False))
                sent = client.build_request("POST", self._url, content=text, headers=self._headers)
                transcripts.append(Transcript(sent, known))
                sending.append(in_background(partial(self._send, client, transcripts[-1])))
            wait(sending)
        except BaseException as interruption:  # What has left may be billed all the same.
            for transcript in transcripts:
                transcript.end(interruption)
            raise
        finally:
            exchanges = [transcript.exchange() for transcript in transcripts]
            self._keep(exchanges)
        for each in sending:
            each.result()
        return exchanges

    def _send(self, client: httpx.Client, transcript: Transcript) -> None:
        deadline, size = time.monotonic() + self._timeout, 0
        try:
            with closing(client.send(transcript.request, stream=True)) as transcript.response:
                for piece in pieces_by(deadline, transcript.response):
                    if (size := size + len(piece)) > MOST_REPLY_BYTES:
                        raise BodyError(f"the reply is over {MOST_REPLY_BYTES >> 20} MiB")
                    transcript.pieces.append(piece)
        except (*TROUBLE, BodyError) as error:
            transcript.end(error)
        else:
            transcript.end()

    def _keep(self, exchanges: Sequence[Exchange]) -> None:
        """An interruption while one is recorded must not cost the others."""
        if exchanges:
            try:
                self._record(exchanges[0])
            finally:
                self._keep(exchanges[1:])


def _seconds(given: float | None) -> float:
    typed = (os.environ.get("EVIDENCE_JUDGE_TIMEOUT") or 120) if given is None else given
    try:
        if 0 < (seconds := float(typed)) <= _LONGEST_SECONDS:
            return seconds
    except ValueError:
        pass
    raise InputError(
        f"{typed!r} is no time-out for a judge. "
        f"Give $EVIDENCE_JUDGE_TIMEOUT in seconds, above 0 and up to {_LONGEST_SECONDS}."
    )
