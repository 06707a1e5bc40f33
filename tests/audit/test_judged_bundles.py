"""A bundle holds the judgements that its verdicts rest on."""

import json
import zipfile

import pytest

from evidence_store.audit.bundles import gathering
from evidence_store.errors import StoreError
from tests.support.commands import Runner
from tests.support.judged import JOINED, LEAD, PETS, THIRTY, judged_shop

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shop(new_store):
    return judged_shop(new_store())


def bundled(store, subject, path):
    store.bundle(subject, path)
    with zipfile.ZipFile(path) as archive:
        records = [json.loads(line) for line in archive.read("records.jsonl").splitlines()]
        names = ("subject.json", "annotations.json", "prov.json")
        return {r["record"]["kind"] for r in records}, *(json.loads(archive.read(n)) for n in names)


def assessed(annotations):
    return {
        item["target"]["selector"][0]["exact"] for item in annotations["items"] if "body" in item
    }


def test_an_answer_that_rests_on_a_judgement(shop, tmp_path):
    store, answer = shop
    kinds, subject, annotations, prov = bundled(store, answer, tmp_path / "b.zip")
    assert {"judgement", "examination", "passage"} < kinds
    assert {claim["assurance"] for claim in subject["claims"]} == {"judged"}
    assert THIRTY in assessed(annotations)
    assert (
        prov["entity"][f"es:{subject['claims'][0]['judgement']['id']}"]["es:stance"] == "supports"
    )
    printed = Runner(store)("verify", tmp_path / "b.zip").output
    assert "Assurance judged" in " ".join(printed.split())


def test_every_part_of_a_joined_passage_is_annotated(shop, tmp_path):
    assert assessed(bundled(shop[0], JOINED, tmp_path / "b.zip")[2]) == {PETS, LEAD}


def test_a_subject_cannot_name_a_judgement_that_is_not_recorded(shop, tmp_path, monkeypatch):
    honest = gathering._bundled

    def surer(*given):
        claim = honest(*given)
        judgement = claim.judgement.model_copy(update={"score": 0.999})
        return claim.model_copy(update={"judgement": judgement})

    monkeypatch.setattr(gathering, "_bundled", surer)
    with pytest.raises(StoreError, match="unrecorded judgement"):
        shop[0].bundle(JOINED, tmp_path / "b.zip")
