"""What the rules let through and what they stop, on made-up passages. Model-labelled."""

import pytest

from evidence_store.anchoring.differences import changes_value
from evidence_store.anchoring.document import Document
from evidence_store.anchoring.locating import places
from evidence_store.judging.rules.mismatches import objections
from evidence_store.judging.rules.vetoes import is_about_the_claim, vetoes
from evidence_store.language.values import terms
from evidence_store.models.texts import Block, BlockKind, Text, Visibility

URL = "https://shop.example/terms"


def cases(table):
    return [tuple(line.strip().split(" ~ ")) for line in table.strip().split("\n")]


def prose(*lines, title=None, **setting):
    page = Document(Text(blocks=tuple(Block(text=line, **setting) for line in lines), title=title))
    return page, tuple(sentence.span for sentence in page.sentences)


SAME = cases("""
    $83B ~ $83 billion
    $83 billion ~ $83bn
    $5M ~ $5,000,000
    €2.5m ~ 2.5 million euros
    USD 40k ~ $40,000
    $1.2T ~ $1,200 billion
    £3mn ~ 3 million pounds
    5m ~ 5 metres
    5m users ~ 5 million users
    12K users ~ 12,000 users
    a hundred US dollars ~ US$100
    $100 ~ CAD 100
    50 cents ~ $0.50
    10 kg ~ 10 kilograms
    1.5 kg ~ 1,500 g
    10 kg ~ 22 lb
    10 pounds ~ 10 lbs
    6 miles ~ 10 km
    2 ha ~ 20,000 m²
    500 sq ft ~ 500 square feet
    2 L ~ 2,000 ml
    100 °C ~ 212°F
    -40 °C ~ -40 °F
    1 TB ~ 1,024 GB
    100 Mbps ~ 100 megabits per second
    1 Gbps ~ 125 MB/s
    3 kW ~ 3,000 watts
    5 kWh ~ 5 kilowatt-hours
    60 mph ~ 60 miles per hour
    5% ~ five per cent
    50 basis points ~ 0.5 percentage points
    14 days ~ fourteen (14) days
    $100 ~ One Hundred Dollars ($100)
    $5.4 million ~ €5 million ($5.4 million)
    $5 million ~ $5-10 million
    -$5.2 million ~ $(5.2) million
    a loss of 1,200 ~ (1,200)
    a loss of $3M ~ -$3 million
    more than 500 ~ 612
    about 600 ~ 612
    under $1B ~ $900 million
    over 1 kg ~ 1,200 g
""")
DIFFERENT = cases("""
    $5B ~ $5M
    $5k ~ $5 million
    $5 ~ $5M
    5 million ~ 5 billion
    5K users ~ 5M users
    €5bn ~ $5bn
    US$100 ~ CA$100
    100 CHF ~ 100 SEK
    $100 AUD ~ $100 USD
    ¥500 ~ £500
    50 cents ~ $50
    10 kg ~ 10 lb
    10 stone ~ 10 kg
    30 psi ~ 30 bar
    5 A ~ 5 mA
    10 oz ~ 10 g
    5 mg ~ 5 mcg
    10 kg ~ 30 lb
    3 feet ~ 3 metres
    5 km ~ 5 miles
    5m ~ 5 km
    40 acres ~ 40 hectares
    80 m² ~ 80 sq ft
    80 m ~ 80 m²
    2 gallons ~ 2 litres
    30 °C ~ 30 °F
    30 degrees Celsius ~ 30 degrees Fahrenheit
    -5 °C ~ 5 °C
    100 MB/s ~ 100 Mbps
    8 Gb ~ 8 GB
    5 GiB ~ 5 GB
    5 MW ~ 5 mW
    5 kW ~ 5 kWh
    3 GHz ~ 3 MHz
    60 km/h ~ 60 mph
    2% ~ 2 percentage points
    25 basis points ~ 25%
    $12 per year ~ $12 per month
    $12 per user per year ~ $12/user/month
    three weeks ~ 14 days
    18 months ~ 2 years
    14 business days ~ 14 calendar days
    1,200 ~ (1,200)
    a profit of $5.2 million ~ $(5.2) million
    (1,200) ~ 1,200
    a loss of $5M ~ a profit of $5M
    $3 million ~ -$3 million
    more than 700 ~ 612
    about 900 ~ 612
    over $1B ~ $900 million
    at least 2 kg ~ 1,200 g
    up to 10 GB ~ up to 5 GB
    $100 ~ a small fee
    3 March 2026 ~ 4 March 2026
""")


@pytest.mark.parametrize(("ours", "theirs"), SAME)
def test_the_same_value_in_another_spelling_counts(ours, theirs):
    given = f"The figure was {ours} in all.", *prose(f"The figure was {theirs} in all.")
    assert vetoes(*given, URL) == objections(*given) == []


@pytest.mark.parametrize(("ours", "theirs"), DIFFERENT)
def test_another_value_is_vetoed_and_may_contradict(ours, theirs):
    given = f"The figure was {ours} in all.", *prose(f"The figure was {theirs} in all.")
    found = vetoes(*given, URL)
    assert found and is_about_the_claim(found)
    assert set(found) <= set(objections(*given))


@pytest.mark.parametrize(
    ("claim", "passage"),
    cases("""
    A 15-year-old needs a parent's consent. ~ Users between 13 and 18 years old need consent.
    A 12-year-old cannot sign up. ~ You must be at least 13 years old.
    A 20 kg parcel is too heavy. ~ Parcels may weigh up to 10 kg.
    Logs are kept for 24 months. ~ We keep logs for 2 years.
    You have two weeks to withdraw. ~ You may withdraw within 14 days.
    You have half a year to claim. ~ Claims must be made within six (6) months.
    It renews every 12 months. ~ It renews annually.
    It comes to $144 per year. ~ It costs $12 per month.
    The fund raised $83 billion. ~ The fund raised $83.2 billion.
    There are three ways to pay. ~ You can pay by card, by cheque or in cash.
    She led it for 10 years. ~ She led it from 1990 to 2000.
    Costs were 1,200. ~ Cost of sales was (1,200).
    It has 2 rules. ~ The rules are (1) be kind and (2) be brief.
    The firm has 1,200 staff. ~ Its staff (1,200) work from home.
    It never takes more than 5 days. ~ It takes 3 days.
    Shipping is free for Germans. ~ We deliver at no charge within the country.
    Refunds take a while. ~ We pay you back slowly.
    Delivery may cost extra. ~ We may charge for the post.
    It opens at 5 pm. ~ It opens at 17:00.
    You get a 100% refund. ~ You get a full refund.
    It takes 1.5 hours. ~ It takes 1 hour 30 minutes.
    It takes 18 months. ~ It takes a year and a half.
    Login requires a code. ~ We ask for a code when you sign in.
    New users get a gift. ~ We welcome you with a present.
    Spam is banned. ~ We prohibit unsolicited mail.
    Prices include VAT in the EU. ~ Our prices include sales tax in Europe.
    Customers can call on Mondays. ~ We answer the phone on weekdays.
    Local taxes are extra. ~ We add duties.
    Dutch law applies. ~ The laws of the Netherlands govern.
    The Receiving Party may keep copies. ~ Recipient may retain copies.
    """),
)
def test_a_true_paraphrase_is_left_to_the_judge(claim, passage):
    assert vetoes(claim, *prose(passage), URL) == []


@pytest.mark.parametrize(
    ("claim", "passage"),
    cases("""
    You have two weeks to withdraw. ~ You may withdraw within 30 days.
    You can cancel after a month. ~ You can cancel after 60 days.
    A refund takes a week. ~ A refund takes 30 days.
    There is a 14-day refund window. ~ You can get a refund within 30 days.
    We offer a 60-day trial. ~ The trial lasts up to 30 days.
    If you cancel, the fee is $50. ~ The fee is up to $20.
    The server answers with a 416. ~ The server answers with a 400.
    It has 5 seats. ~ It has 3 seats.
    It was founded in 1998. ~ It was founded in 1989.
    Refunds take 14 days and swaps take 30 days. ~ Refunds take 30 days and swaps take 14 days.
    The late fee is $40. ~ The late fee is $12, and the setup fee is $40.
    """),
)
def test_a_rival_in_the_values_place_is_vetoed(claim, passage):
    assert vetoes(claim, *prose(passage), URL)


@pytest.mark.parametrize(
    "rate",
    [" per user per month", "/seat/month", " per month, per editor", " per active user a month"],
)
def test_a_price_keeps_what_it_is_charged_for(rate):
    def vetoed(claim, passage=f"Team costs $24{rate}."):
        return [veto.kind for veto in vetoes(claim, *prose(passage), URL)]

    assert vetoed("Team costs $24 a month.") == vetoed("Team is $24 per month.") == ["value"]
    assert vetoed("Team is $24 each month.") == vetoed("It is $24/mo for all users.") == ["value"]
    assert vetoed("Team costs $24 per person per month.") == vetoed("$24 a seat a month") == []
    assert vetoed("Setup costs $99.", f"Setup costs $99, then $24{rate}.") == []
    assert vetoed("Team members pay $24 a month each.") == []
    assert vetoed("Solo is $9 a month.", f"Solo is $9 per month, and Team $24{rate}.") == []


def test_values_may_stand_in_the_title_the_headings_or_another_passage():
    given = prose("It has 8 GB.", "It costs $900.", title="Models of 2024", headings=("13 inch",))
    claim = "The 13-inch model of 2024 has 8 GB and costs $900."
    assert vetoes(claim, *given, URL) == objections(claim, *given) == []


def test_a_value_changes_with_its_magnitude_and_keeps_its_stored_key():
    assert changes_value("It is $5M.", "It is $5B.") and changes_value("10 kg", "10 lb")
    assert not changes_value("It is $5M.", "It is $5 million.")
    assert {"5", "4.50", "1200"} <= terms("It was $5M, 4.50 lb and (1,200).")


@pytest.mark.parametrize(
    "claim",
    [
        "Lex may sell your data.",
        "Lex sells personal data.",
        "Lex decides whether data is sold.",
        "Once Lex has your data, it may be sold.",
        "Lex users have their data sold.",
        "Lex's terms allow the sale of data.",
        "happn may sell your data.",
        "Under happn's terms, data can be sold.",
        "xAI is selling data.",
        "ROMEO does sell data.",
        "Your data on Lex can be sold.",
        "Replicate may sell your data.",
        "Lex may sell your data to Google.",
        "Notion is allowed to sell your data.",
        "Open Terms Archive may sell your data.",
    ],
)
def test_another_vendors_page_neither_supports_nor_contradicts(claim):
    page, parts = prose("We may sell your data.", "Do not replicate it.", "Google is our partner.")
    found = vetoes(claim, page, parts[:1], "https://flexport.example/terms")
    assert found and not is_about_the_claim(found)


@pytest.mark.parametrize(
    ("name", "host", "title"),
    [
        ("Lex", "thisislex.app", None),
        ("xAI", "x.ai", None),
        ("Happn", "www.happn.com", None),
        ("happn", "cdn.example", "HAPPN terms"),
        ("Uptime Robot", "uptimerobot.com", None),
        ("UptimeRobot", "cdn.example", "Uptime Robot"),
        ("AWS", "cdn.example", "Amazon Web Services"),
        ("Amazon Web Services", "aws.example", None),
        ("Nestle", "cdn.example", "Nestlé"),
    ],
)
def test_the_host_or_the_title_may_name_the_party(name, host, title):
    given = prose("We may sell your data.", title=title)
    assert vetoes(f"{name} may sell your data.", *given, f"https://{host}/") == []


@pytest.mark.parametrize(
    "setting", [{"visibility": Visibility.HIDDEN}, {"headings": ("T", "Myths")}]
)
def test_hidden_or_disowned_text_neither_supports_nor_contradicts(setting):
    found = vetoes("Tea is safe.", *prose("Tea is safe.", **setting), URL)
    assert found and not is_about_the_claim(found)


@pytest.mark.parametrize(
    ("claim", "passage", "counts"),
    cases("""
    You grant a perpetual license. ~ You grant a perpetual, non-exclusive license. ~ yes
    The license is worldwide. ~ The license is non-transferable and worldwide. ~ yes
    It is a charity. ~ It is a not-for-profit charity. ~ yes
    The tool has an editor. ~ The tool has a no-code editor. ~ yes
    Fees are not paid back. ~ Fees are non-refundable. ~ yes
    You grant an exclusive license. ~ You grant a non-exclusive license. ~ no
    Fees are refundable. ~ Fees are non-refundable. ~ no
    Fees are non-refundable. ~ Fees are refundable. ~ no
    You can get a refund of the fee. ~ There is a non-refundable fee. ~ no
    You get your money back. ~ Fees are non-refundable. ~ no
    You get a license. ~ You get no non-exclusive license. ~ no
    """),
)
def test_a_prefix_denies_only_its_own_word(claim, passage, counts):
    assert (not objections(claim, *prose(passage))) == (counts == "yes")


TABLES = [
    (None, "Feature | Basic | Team | Team Plus", "Audit log | ✗ | ✓ | ✓", "SSO | No | — | Yes",
     "Backups | Not included |  | Included", "Seats | 3 | 20 | Unlimited", "No ads | ✗ | ✓ | ✓",
     "Price | $5/mo | $12/mo | $40/mo"),
    (None, "Plan | Monthly price | Annual price | Storage (GB) | API access",
     "Starter | $10 | $100 | 50 | ✗", "Growth | $30 | $300 | 500 | ✓"),
    ("In millions of dollars", "Item | FY2024 | FY2023", "Revenue | $150 | $120",
     "Net income (loss) | (1,200) | 35"),
    (None, "Release | Start date | End date", "Oak | 2024-04-30 | 2026-10-31"),
    (None, "Tier | 1 Jan 2025 | 1 Jul 2025", "Gold | $8 | $9", "Chat | No (add-on) | ✔️"),
]  # fmt: skip
TABLED = Document(
    Text(
        blocks=tuple(
            Block(text=row, kind=BlockKind.ROW, table_header=header, lead_in=caption)
            for caption, header, *rows in TABLES
            for row in rows
        )
    )
)


@pytest.mark.parametrize(
    ("quote", "true", "false"),
    cases("""
    Audit log ~ The Team plan includes the audit log. ~ The Basic plan includes the audit log.
    Audit log ~ Basic has no audit log. ~ Team has no audit log.
    Audit log ~ Basic lacks an audit log. ~ Team doesn't come with an audit log.
    Audit log ~ With Basic, you don't get an audit log. ~ With Basic, you get an audit log.
    Audit log ~ Team has an audit log, but Basic does not. ~ Basic has it, but Team does not.
    Audit log ~ Unlike Basic, Team has an audit log. ~ Basic and Team have an audit log.
    Audit log ~ Team has an audit log at no extra cost. ~ All plans have an audit log.
    Audit log ~ Team keeps an audit log. ~ Team keeps backups.
    SSO ~ Team Plus has SSO. ~ Team has SSO.
    SSO ~ Team Plus has single sign-on. ~ Basic has single sign-on.
    Backups ~ Team Plus has backups. ~ Basic has backups.
    Backups ~ Team has no backups. ~ Team has backups.
    No ads ~ Team has no ads. ~ Basic has no ads.
    Seats ~ Team has 20 seats. ~ Basic has 20 seats.
    Seats ~ Team has more than 10 seats. ~ Basic has more than 10 seats.
    Seats ~ Basic has 3 seats and Team has 20. ~ Basic has 20 seats and Team has 3.
    Seats ~ Team has 20 seats. ~ Team Plus has 20 seats.
    $12/mo ~ Team costs $12 a month. ~ Basic costs $12 a month.
    Starter ~ The monthly price of Starter is $10. ~ The annual price of Starter is $10.
    Starter ~ Starter has 50 GB of storage. ~ Starter has 50 TB of storage.
    Starter ~ Starter has no API access. ~ Starter has API access.
    Growth ~ Growth has API access. ~ Growth has no API access.
    Growth ~ Growth costs $30 and has storage. ~ Starter costs $30 and has storage.
    Revenue ~ Revenue was 120 in 2023. ~ Revenue was 120 in 2024.
    $120 ~ Revenue was $150 million in 2024. ~ Revenue was $120M in 2024.
    Revenue ~ Revenue was $150M in 2024. ~ Revenue was $150B in 2024.
    Revenue ~ In 2024 it rose from $120M in 2023 to $150M. ~ It was $150M in 2023, $120M in 2024.
    Net income ~ The net loss was $1.2 billion in 2024. ~ Net income was $1.2 billion in 2024.
    Net income ~ The profit was $35M in 2023. ~ The loss was $35M in 2023.
    Gold ~ Gold costs $9 from July 1, 2025. ~ Gold costs $8 from July 2025.
    Chat ~ There is chat from July 2025. ~ There is chat from January 2025.
    Chat ~ There is no chat in January 2025. ~ There is no chat in July 2025.
    Oak ~ The end date of Oak is 31 October 2026. ~ The end date of Oak is 30 April 2024.
    """),
)
def test_the_cell_that_the_claim_names_decides(quote, true, false):
    given = TABLED, places(TABLED, quote)[0]
    assert vetoes(true, *given, URL) == []
    assert vetoes(false, *given, URL) and objections(false, *given)


@pytest.mark.parametrize(
    ("quote", "claim"),
    cases("""
    Audit log ~ The Team plan includes the audit log.
    Revenue ~ Revenue was $150 million in 2024.
    Net income ~ The net loss was $1.2 billion in 2024.
    Growth ~ Growth has API access.
    """),
)
def test_the_right_cell_counts_without_a_judge(quote, claim):
    assert objections(claim, TABLED, places(TABLED, quote)[0]) == []
