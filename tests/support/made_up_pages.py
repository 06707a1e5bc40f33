"""Small pages for the tests of judging."""

from evidence_store.anchoring.document import Document
from evidence_store.models.captures import Capture, Via
from evidence_store.reading import read

URL = "https://www.acme.example/terms"
FILLER = (
    "These terms apply to every order from our shop.",
    "You must be an adult to open an account.",
    "Keep your password secret.",
    "Prices include sales tax.",
    "We accept cards and bank transfers.",
    "Gift cards are sent by email.",
    "Our logo is a registered trade mark.",
    "Disputes go to the courts of Dublin.",
    "You can close your account in the settings.",
    "We answer questions on working days.",
)


def page(*blocks, title="Terms | Acme"):
    """A block is HTML, or else the text of a paragraph."""
    body = "".join(block if block.startswith("<") else f"<p>{block}</p>" for block in blocks)
    html = f"<!doctype html><meta charset=utf-8><title>{title}</title><main>{body}</main>"
    return Document(read(Capture(url=URL, via=Via.FILE, body=html.encode())).text)
