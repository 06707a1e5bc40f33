import pytest

from tests.support.dates import DAY, PROSE, chosen, json_ld

INTRO = "Acme Ltd (“we”) offers garden furniture over the internet to customers. " * 3
PRINT, OLDER = "<a href='/p'>Print</a>", "<a href='/old'>Previous versions</a>"


@pytest.mark.parametrize(
    "html",
    [
        *(
            f"<p>{label} March 5, 2025</p>"
            for label in (
                *("Last Update:", "LAST UPDATE -", "Latest amendment:", "Most recent revision:"),
                *("Last-Modified:", "Last updated time:", "Date of revision:", "Revision:", "Rev."),
                *("Last material change:", "Update time:", "Last changes made on"),
                *("Terms last updated:", "Last reviewed and updated on", "Date Last Revised:"),
            )
        ),
        "<blockquote><p>Last Update: March 5, 2025</p></blockquote>",
        f"<blockquote><b>Last updated</b> 5 March 2025<br><br>{INTRO}</blockquote>",
        "<div><b>Last updated</b><b>March 05, 2025</b></div>",
        "<div><b>LAST UPDATED</b><b>MARCH 5, 2025</b></div>",
        "<div><b>Last updated on</b><b>5 March 2025</b></div>",
        "<div><b>Updated</b><time>2025-03-05</time></div>",
        "<div><b>Stand</b><i>05.03.2025</i></div>",
        "<div><b>Dernière mise à jour</b><i>5 mars 2025</i></div>",
        "<div><b>Acme Terms</b><b>Last updated</b><b>Mar 5, 2025</b><b>Version 2</b></div>",
        "<p>Last <i>up</i>dated: <span>March</span><span>5</span><span>2025</span></p>",
        "<p>Updated: <span>5</span><span>March</span><span>2025</span></p>",
        "<p>Updated: March 5 <sup>th</sup> , 2025</p>",
        *(f"<p>Updated: {day}</p>" for day in ("05-Mar-25", "Mar-05-2025", "2025-Mar-05")),
        f"<div><span>ACME LTD<br>Terms</span> <b>Last Updated: March 5, 2025</b> {INTRO}</div>",
        f"<div><b>Acme Terms</b><b>Last Updated: March 5, 2025</b><span>{INTRO}</span></div>",
        f"<p>{OLDER} | Last updated: March 5, 2025 | {PRINT}</p>",
        "<div><b>Last updated</b><b>March 5, 2025</b><a href='/old'>Archive</a></div>",
    ],
    ids=lambda html: html[:70],
)
def test_a_modification_date_is_found_however_it_is_set(html):
    assert chosen(html) == {"modified": DAY}


@pytest.mark.parametrize(
    "html",
    [
        "<b>Effective date</b><b>March 5, 2025</b>",
        f"Effective March 5, 2025 {PRINT} <a href='/f'>Français</a>",
        "Effective March 5, 2025<a href='/f'>Download PDF</a>",
        f"Effective March 5, 2025 – {PRINT}",
        f"{PRINT} | Effective March 5, 2025 | {OLDER}",
        f"{OLDER} · Effective date: March 5, 2025",
        "<a href='/en'>English</a> <a href='/de'>Deutsch</a> Effective March 5, 2025",
        "À compter du 5 mars 2025 | <a href='/a'>Anciennes versions</a>",
        *("Ab dem 5. März 2025", "A partir del 5 de marzo de 2025", "Starting March 5, 2025"),
        "Effective Date: the earlier of March 5, 2025, or your acceptance.",
        "Effective: The earlier of (i) the day you accept these Terms and (ii) March 5, 2025",
        "Effective on the earlier of 5 March 2025 and the date on which you agree to them",
        "These terms take effect on the earlier of March 5, 2025 or your first use of the shop.",
        "These terms take effect on 5 March 2025 or when you accept them, whichever comes first.",
        "These terms are effective upon your acceptance or March 5, 2025, whichever is earlier.",
        "Effective March 5, 2025, or when you accept, if earlier.",
        "Effective no later than March 5, 2025",
    ],
    ids=lambda html: html[:70],
)
def test_an_effective_date_is_found_however_it_is_set(html):
    assert chosen(f"<p>{html}</p>") == {"effective": DAY}


@pytest.mark.parametrize(
    "html",
    [
        "<p>Effective date: the later of March 5, 2025 or your acceptance</p>",
        "<p>Effective date: March 5, 2025 or your acceptance, whichever is later</p>",
        "<p>Effective date: the earlier of March 5, 2025 or the day that the merger closes</p>",
        "<p>Effective date: the earlier of March 5, 2025 or April 1, 2025</p>",
        "<p><a href='/prices'>Price list</a> | Effective March 5, 2025</p>",
        "<p><a href='/old'>Previous version</a> (effective March 5, 2025)</p>",
        "<p>Effective March 5, 2025, <a href='/prices'>Delivery costs more</a></p>",
        "<p>Starting March 5, 2025, delivery costs five euros.</p>",
        "<p>From 5 March 2025 to 9 March 2025</p>",
        "<p>The old text said:</p><blockquote>Last updated: March 5, 2025</blockquote>",
        f"<p>{INTRO} See Lee, Chairs. Published: 5 March 2025. It has more.</p>",
    ],
    ids=lambda html: html[:70],
)
def test_their_lookalikes_date_nothing(html):
    assert chosen(html) == {}


@pytest.mark.parametrize(
    ("day", "value"),
    [("June 6, 2026", "2026-06-06"), ("June 6, 2027", None), ("06/05/2026", "2026-05-06")],
)
def test_a_revision_may_be_dated_a_little_ahead(day, value):
    assert chosen(f"<p>Last updated: {day}</p>").get("modified") == value


def facts(*names, tag="table"):
    rows = [*((name, "Acme") for name in names[1:]), (names[0], "4 May 1991")]
    return f"<{tag}>{''.join(f'<tr><th>{a}<td>{b}' for a, b in rows)}</table>"


@pytest.mark.parametrize(
    "html",
    [
        facts("Published", tag="table class='infobox'"),
        facts("Effective", tag="table class='infobox vevent'"),
        facts("Date", tag="table class='vcard'"),
        facts("Publication date", "Publisher", "Pages"),
        facts("Founded"),
        "<dl><dt>ISBN<dd>1<dt>Price<dd>5<dt>Published<dd>4 May 1991</dl>",
        "<aside class='portable-infobox'><div>Published</div><div>4 May 1991</div></aside>",
        "<p>Formed <span class='bday dtstart published updated'>1991-05-04</span></p>",
        "<div class='h-event'><p>Town hall | 4 May 1991</p></div>",
        "<p>Deadline – 4 May 1991</p>",
        *(
            f"<div itemscope itemtype='https://schema.org/{kind}'>"
            "<time itemprop='datePublished'>1991-05-04</time></div>"
            for kind in ("Book", "Movie", "SoftwareApplication", "MusicEvent")
        ),
        f"<div itemscope itemtype='https://schema.org/Book'>{PROSE}"
        "<meta itemprop='datePublished' content='1991-05-04'></div>",
        json_ld('{"@type": "Book", "datePublished": "1991-05-04"}'),
        json_ld('{"@type": "Event", "startDate": "1991-05-04T19:00"}') + "<p>4 May 1991 | Hall</p>",
    ],
    ids=lambda html: html[:70],
)
def test_a_date_of_the_subject_is_not_the_pages(html):
    own = "<p>This page was last edited on 5 March 2025.</p>"
    assert chosen(html, own, title="Gull Society") == {"modified": DAY}


def test_a_table_that_says_when_it_was_updated_is_the_pages():
    assert chosen(facts("Updated", "Edits", "Licence"), title="Gulls") == {"modified": "1991-05-04"}


def test_a_documents_table_of_its_own_facts_dates_it():
    assert chosen(facts("Effective date", "Reference", "Department")) == {"effective": "1991-05-04"}
