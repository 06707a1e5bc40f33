"""RFC 3161 timestamps, from an authority that OpenSSL runs on loopback."""

import subprocess
import zipfile

import pytest
from rfc3161_client import decode_timestamp_response

from tests.support.pages import page, see
from tests.support.server import Reply

SENTENCE = "You can return goods within 30 days of delivery."
CONFIGURATION = """
[tsa]
default_tsa = made_up
[made_up]
serial = serial
signer_cert = tsa.pem
signer_key = tsa.key
signer_digest = sha256
default_policy = 1.2.3.4
digests = sha256
ess_cert_id_alg = sha256
"""


def openssl(folder, line):
    command = ["openssl", *line.split()]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("authority")
    (folder / "tsa.cnf").write_text(CONFIGURATION)
    new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    for name in ("root", "stranger"):
        openssl(folder, f"{new} -subj /CN={name} -keyout {name}.key -out {name}.pem")
    openssl(
        folder,
        f"{new} -subj /CN=made-up-tsa -keyout tsa.key -out tsa.pem -CA root.pem -CAkey root.key"
        " -addext extendedKeyUsage=critical,timeStamping -addext basicConstraints=CA:FALSE",
    )
    return folder


@pytest.fixture
def tsa(folder, server):
    def reply(request):
        (folder / "query").write_bytes(request.body)
        return Reply(openssl(folder, "ts -reply -config tsa.cnf -queryfile query"))

    server.routes["/tsa"] = reply
    return server.url("/tsa")


def test_a_checkpoint_gets_a_timestamp_that_openssl_accepts(run, tsa, folder, tmp_path):
    kept, root = tmp_path / "kept", ["--tsa-cert", folder / "root.pem"]
    assert "by CN=made-up-tsa" in run("checkpoint", "-o", kept, "--tsa", tsa, *root).stdout
    openssl(folder, f"ts -verify -data {kept} -in {kept}.tsr -CAfile root.pem")
    assert "certificate that you named" in run("verify", "--against", kept, *root).stdout
    assert "signature was not checked" in run("verify", "--against", kept).stdout
    stranger = ["--tsa-cert", folder / "stranger.pem"]
    assert "not a good timestamp" in run("verify", "--against", kept, *stranger, status=1).stdout


@pytest.mark.parametrize("chain", ["middle", "middle root", "root middle", "root leaf middle"])
def test_the_certificates_may_come_in_any_order(store, server, folder, tmp_path, chain):
    # Each has the serial number 1, which names a certificate only together with its issuer.
    new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -set_serial 1"
    openssl(
        folder,
        f"{new} -subj /CN=middle -keyout middle.key -out middle.pem -CA root.pem -CAkey root.key",
    )
    openssl(
        folder,
        f"{new} -subj /CN=a-longer-name-sorts-last -keyout leaf.key -out leaf.pem -CA middle.pem"
        " -CAkey middle.key -addext extendedKeyUsage=critical,timeStamping"
        " -addext basicConstraints=CA:FALSE",
    )
    pems = ((folder / f"{name}.pem").read_text() for name in chain.split())
    (folder / "chain.pem").write_text("".join(pems))
    sent = []

    def reply(request):
        (folder / "query").write_bytes(request.body)
        signing = "-signer leaf.pem -inkey leaf.key -chain chain.pem"
        sent.append(openssl(folder, f"ts -reply -config tsa.cnf -queryfile query {signing}"))
        return Reply(sent[0])

    server.routes["/tsa"] = reply
    kept, root = tmp_path / "kept", folder / "root.pem"
    store.checkpoint(kept, tsa=server.url("/tsa"), tsa_cert=root)
    assert (tmp_path / "kept.tsr").read_bytes() == sent[0]
    with pytest.raises(ValueError, match="SetOrdering"):
        decode_timestamp_response(sent[0])
    found = store.verify(against=kept, tsa_cert=root)
    assert (found.ok, found.checkpoint.timestamp.authority) == (True, "CN=a-longer-name-sorts-last")
    assert not store.verify(against=kept, tsa_cert=folder / "stranger.pem").ok


def test_a_damaged_or_borrowed_timestamp_fails(run, store, tsa, folder, tmp_path):
    kept, token = tmp_path / "kept", tmp_path / "kept.tsr"
    store.checkpoint(kept, tsa=tsa)
    good = token.read_bytes()
    for bad in (good[:-1] + bytes([good[-1] ^ 1]), good[:100], b""):
        token.write_bytes(bad)
        failed = run("verify", "--against", kept, "--tsa-cert", folder / "root.pem", status=1)
        assert "kept.tsr is not a good" in failed.stdout
    store.authority("shop.example", tier="official")
    store.checkpoint(kept)
    assert not store.verify(against=kept, tsa_cert=folder / "root.pem").ok
    token.write_bytes(good)
    assert not store.verify(against=kept).ok


def test_an_authority_that_fails_leaves_nothing_behind(run, store, tsa, server, tmp_path):
    store.checkpoint(tmp_path / "first", tsa=tsa)
    replayed = Reply((tmp_path / "first.tsr").read_bytes())
    refused = Reply(bytes.fromhex("30053003020102"))
    for reply in (Reply("Down", 503), Reply("<p>Sign in</p>"), refused, replayed):
        server.routes["/tsa"] = reply
        failed = run("checkpoint", "-o", tmp_path / "kept", "--tsa", tsa, status=3)
        assert "gave no timestamp" in failed.stderr
        assert not (tmp_path / "kept").exists()


def test_a_bundle_carries_its_timestamp(store, tsa, folder, tmp_path):
    see(store, "2026-01-01", page(SENTENCE))
    made = store.bundle(SENTENCE, tmp_path / "claim.zip", tsa=tsa)
    found = store.verify(made.path, tsa_cert=folder / "root.pem")
    assert (found.ok, found.checkpoint.timestamp.checked) == (True, True)
    with zipfile.ZipFile(made.path) as whole, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in whole.namelist():
            bad.writestr(name, whole.read(name) + b"x" * name.endswith(".tsr"))
    assert [p.file for p in store.verify(tmp_path / "bad.zip").problems] == ["checkpoint.tsr"]
