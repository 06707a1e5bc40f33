"""The same wording in another format is the same version, and other wording is not."""

import pytest

from evidence_store.formats.supplied import supplied_page
from evidence_store.reading import compare, read
from tests.support.pages import URL, page, see

HTML = page(
    '<p>Refunds take 30 days, as our <a href="/h">help<span hidden>(new tab)</span></a> says.</p>',
    "<h2>Basic plan</h2><p>$10</p><h2>Large plan</h2><p>$100</p>",
    "<p>You may not:</p><ul><li>Resell parcels</li><li>Open crates</li></ul>",
    "<table><tr><th>Plan</th><th>Backups</th></tr><tr><td>Basic</td><td>✗</td></tr></table>",
    "<button>Print</button>",
)
MARKDOWN = """[Skip to content](#main) [Home](/) ![Shop logo](/logo.png)

[Sign in

now](/login)

# Terms of sale

These terms apply to everything that you buy
from this made-up shop.

Refunds take **30 days**, as our [help(new tab)](/h) says.

## Basic plan

$10

## Large plan

$100

You may not:

* Resell parcels
* Open crates

| Plan | Backups |
|---|---|
| Basic | ✗ |

Print
"""


def is_same(markdown):
    own, theirs = (read(supplied_page(URL, c, None, None, None)).text for c in (HTML, markdown))
    found = compare(own, theirs, converted=True).same
    assert compare(theirs, own, converted=True).same == found
    return found


def test_what_a_converter_adds_and_drops_is_no_change():
    assert is_same(MARKDOWN)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("30 days", "130 days"),
        ("30 days", "3.0 days"),
        ("take", "never take"),
        ("\n$10\n", "\n$100\n"),
        ("$10\n\n## Large plan\n\n$100", "$100\n\n## Large plan\n\n$10"),
        ("* Open crates\n", ""),
        ("* Open crates\n", "* Open crates\n* Smoke\n"),
        ("may not:", "may:"),
        ("✗", "✓"),
        ("## Basic plan", "## Student plan"),
        ("Print", "## No longer in force"),
        ("Print", "Your data is encrypted at rest"),
        ("Print", "Sale items are final."),
        ("**30 days**", "~~30 days~~"),
    ],
)
def test_other_wording_is_a_change(old, new):
    assert old in MARKDOWN
    assert not is_same(MARKDOWN.replace(old, new))


def test_in_a_store_in_either_order(store):
    store.add_page(URL, MARKDOWN, fetched_at="2026-01-01")
    see(store, "2026-02-01", HTML)
    store.add_page(URL, MARKDOWN, fetched_at="2026-03-01")
    assert [snapshot.version for snapshot in store.history(URL).snapshots] == [1, 1, 1]
