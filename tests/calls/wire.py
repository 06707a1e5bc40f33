"""Made-up provider traffic: replies for the loopback server, and exchanges for a store."""

import base64
import hmac
import json
import subprocess
import sys
from contextlib import contextmanager

from evidence_store.db.database import Database
from evidence_store.intake.pipeline import take_in
from tests.providers.made_up import fixture
from tests.support.server import Reply

KEY = "made-up-key-0f3a9c71"
SECRET = "made-up-secret-77b2e4"
JSON = {"Content-Type": "application/json"}
STREAM_HEAD = (
    b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
)
LAST_CHUNK = b"0\r\n\r\n"

_HOLD = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"


def reply(response, status=200, **headers):
    """From a fixture's name, or from a body."""
    payload = fixture(response).payload if isinstance(response, str) else json.dumps(response)
    return Reply(payload, status, JSON | {k.replace("_", "-"): v for k, v in headers.items()})


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def put(store, *exchanges):
    """Store exchanges in one write, and return their ids."""
    return [call.id for call in take_in(Database.at(store.path), store.actor, exchanges).calls]


def rows(store, query, *parameters):
    return [tuple(row.values()) for row in store.sql(query, list(parameters) or None)]


def signed(provider, body, *, at=1772445600, secret=SECRET, id="msg_1"):
    """The headers that a provider would send with a delivery."""
    prefix = f"{id}.{at}." if provider == "parallel" else f"{at}."
    digest = hmac.digest(secret.encode(), prefix.encode() + body, "sha256")
    return {
        "exa": {"Exa-Signature": f"t={at},v1={digest.hex()}"},
        "valyu": {"X-Webhook-Signature": f"sha256={digest.hex()}", "X-Webhook-Timestamp": str(at)},
        "parallel": {
            "webhook-id": id,
            "webhook-timestamp": str(at),
            "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
        },
    }[provider]


@contextmanager
def held(store):
    """A stock client in another process has the store open to write."""
    command = [sys.executable, "-c", _HOLD, store.path / "evidence.duckdb"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        try:
            yield
        finally:
            holder.communicate(b"\n")
