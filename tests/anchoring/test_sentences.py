"""Where a boundary is in doubt there is none."""

import pytest

from evidence_store.anchoring.document import Document
from evidence_store.answers.markdown import read
from evidence_store.judging.rules.quoting import claim_keys, quotations, sentence_keys
from evidence_store.language.sentences import sentences
from evidence_store.models.texts import Block, Text


def split(text):
    return [text[start:end] for start, end in sentences(text)]


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        ("There is no evidence that Capt.", "Brown approved the refund."),
        ("Nobody says that Lieut.", "Okafor signed it."),
        ("We doubt that Messrs.", "Hill and Dale agreed."),
        ("It is false that Assoc.", "Professor Lee left."),
        ("The film is from Warner Bros.", "Pictures and costs $5."),
        ("It is made by Smith Bros.", "(Leeds) and sold here."),
        ("We deny that Yahoo!", "Japan sells your data."),
        ("Yahoo!", "Mail is free."),
        ("Few think that Panic!", "At the Disco will tour."),
        ("Nobody watched Jeopardy!", "The Greatest of All Time."),
        ('It is untrue that the "Why me?"', "Tour was cancelled."),
        ("He never wrote “It is over.", "We have won” to anyone."),
        ('He never wrote "It is over.', 'We have won" to anyone.'),
        ("No one claims that govt.", "Bonds are safe."),
        ("It excludes toys, games etc.", "Acme sells online."),
        ("It binds the seller resp.", "Acme pays the fee."),
        ("The fine is not Rs.", "500 is due."),
        ("IT IS FALSE THAT CAPT.", "BROWN APPROVED IT."),
    ],
)
def test_a_tail_is_no_sentence_and_the_whole_is_found_by_its_stored_keys(head, tail):
    block = Block(text=f"We are glad to help. {head} {tail} You can write to us.")
    page, whole = Document(Text(blocks=(block,))), f"{head} {tail}"
    assert quotations(page, tail) == quotations(page, head) == []
    assert quotations(page, whole) and set(claim_keys(whole)) & set(sentence_keys(block))
    assert [each.claim for each in read(whole).statements] == [whole]


@pytest.mark.parametrize(
    "pair",
    [
        ("Refunds take 30 days.", "Shipping is free."),
        ("We ship to Norway.", "Customers pay the duty."),
        ("It is owned by Warner Bros.", "The studio is old."),
        ("Read the Terms of Use.", "If you disagree, leave."),
        ("Welcome to Acme!", "We sell anvils."),
        ("We ship in the European Union.", "Customers pay the duty."),
        ("Is it free?", "Basic is."),
        ("Call the API.", "Requests are limited."),
        ('We call it "Pro".', "Customers like it."),
        ("Das steht im Konto.", "Wir löschen es."),
    ],
)
def test_a_plain_boundary_stays(pair):
    assert tuple(split(" ".join(pair))) == pair


def test_stored_keys_still_split_where_there_is_doubt():
    halves = ["There is no evidence that Capt.", "Brown approved the refund."]
    keys = [key for half in halves for key in sentence_keys(Block(text=half))]
    assert sentence_keys(Block(text=" ".join(halves))) == keys
