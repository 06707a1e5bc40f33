"""Rendering over TLS, directly and through a company's proxy."""

import base64
import hashlib
import shutil
import ssl

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.browsing import Web, seen
from tests.support.proxy import Proxy
from tests.support.server import Reply, Server

URL, SENTENCE = "https://shop.example/terms", "Refunds take 30 days."


@pytest.fixture
def secure():
    issued, serving = (
        trustme.CA().issue_cert("shop.example"),
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
    )
    issued.configure_cert(serving)
    with Server(tls=serving) as server:
        server.routes["/terms"] = Reply(
            f"<main><p id=p></main><script>p.textContent = '{SENTENCE}'</script>"
        )
        yield server, x509.load_pem_x509_certificate(issued.cert_chain_pems[0].bytes())


@pytest.fixture
def trusting(secure, tmp_path, monkeypatch):
    """A Chromium that knows this one key, in place of a certificate in the system's store."""
    key = secure[1].public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    pin = base64.b64encode(hashlib.sha256(key).digest()).decode()
    known = f"--ignore-certificate-errors-spki-list={pin}"
    (program := tmp_path / "chromium").write_text(
        f'#!/bin/sh\nexec {shutil.which("chromium")} {known} "$@"\n'
    )
    program.chmod(0o755)
    monkeypatch.setenv("EVIDENCE_CHROMIUM", str(program))


def test_a_certificate_that_is_not_trusted(secure):
    capture = Web(secure[0], secure[0]).render(url=URL)
    assert capture.body is None and "CERT" in capture.error.upper()


def test_directly_and_through_a_proxy(secure, trusting):
    server = secure[0]
    assert seen(Web(server, server).render(url=URL)) == [SENTENCE]
    with Proxy(server) as proxy:
        assert seen(Web(server, proxy).render(url=URL, proxy=proxy.url)) == [SENTENCE]
    assert {(r.method, r.target) for r in proxy.requests} == {("CONNECT", "shop.example:443")}
