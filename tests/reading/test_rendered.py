"""What the reader makes of a rendered body's marks, and of a page that needs a browser."""

import pytest

from evidence_store.models.captures import Capture, Via
from evidence_store.reading import read
from tests.support.pages import URL, page

FEE = "The fee is 5 crowns."


def reading(html, via=Via.FETCH):
    return read(Capture(url=URL, via=via, body=html.encode()))


@pytest.mark.parametrize(
    ("attributes", "visibility"),
    [
        ("data-evidence-unseen=hidden", "hidden"),
        ("data-evidence-unseen=faint", "uncertain"),
        ("data-evidence-unseen=hidden role=tabpanel", "uncertain"),
        ("data-evidence-unseen=faint hidden", "hidden"),
        ("data-evidence-unseen=other hidden", "hidden"),
        ("data-evidence-shown style=display:none", "hidden"),
    ],
)
def test_no_mark_makes_text_visible(attributes, visibility):
    blocks = reading(page(f"<div {attributes}>{FEE}</div>")).text.blocks
    assert [block.visibility for block in blocks if block.text == FEE] == [visibility]


@pytest.mark.parametrize(
    "words", ["", "Loading...", "You need to enable JavaScript to run this app."]
)
@pytest.mark.parametrize("via", [Via.FETCH, Via.RENDER])
def test_a_shell_says_to_render_unless_it_was(words, via):
    found = reading(f"<html><div id=root>{words}</div><script src=app.js></script>", via)
    assert found.quality == "empty"
    assert ("--render" in found.reason) == (via is Via.FETCH)


@pytest.mark.parametrize(
    ("faint", "unsure"),
    [("Team", ["Team | 9"]), ("Plan", ["Plan | Seats"]), ("Seats", ["Plan | Seats", "Team | 9"])],
)
def test_a_faint_cell_stays_in_its_row_and_makes_it_uncertain(faint, unsure):
    table = "<table><tr><th>Plan<th>Seats<tr><td>Team<td>9</table>"
    html = page(table.replace(f">{faint}", f" data-evidence-unseen=faint>{faint}"))
    assert [b.text for b in reading(html).text.blocks if b.visibility == "uncertain"] == unsure
