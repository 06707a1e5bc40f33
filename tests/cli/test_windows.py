"""Arguments as Windows hands them over: with nothing expanded."""

import sys

import pytest
from evidence_store.cli import main


def test_a_pattern_is_expanded_and_a_claims_words_are_not(tmp_path, monkeypatch):
    (tmp_path / "a.json").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PRICE", "changed")
    monkeypatch.setattr(sys, "argv", ["evidence-store", "*.json", "~30 days at $PRICE?"])
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(main, "parse_args", lambda _, words: sys.exit(words))
    with pytest.raises(SystemExit) as ended:
        main()
    assert ended.value.code == ["a.json", "~30 days at $PRICE?"]
