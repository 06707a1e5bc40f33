import pytest

from evidence_store.anchoring.differences import changes_value


@pytest.mark.parametrize(
    ("before", "after"),
    [
        *[("Javascript", "JavaScript"), ("javascript", "JavaScript"), ("YOUTUBE", "YouTube")],
        *[("Pay Pal", "PayPal"), ("Wi-Fi", "WiFi"), ("iphone", "iPhone"), ("Ebay", "eBay")],
        *[("MacOS", "macOS"), ("Mac OS", "macOS"), ("Node.js", "NodeJS"), ("Oauth2", "OAuth2")],
        *[("Javscript", "JavaScript"), ("McDonlad", "McDonald"), ("Github's", "GitHub's")],
        *[("e-commerce", "eCommerce"), ("Saas", "SaaS"), ("Example.com", "example.com")],
        *[("(Linkedin)", "(LinkedIn)"), ("Paypal/Visa", "PayPal/Visa"), ("5 Kg", "5 kg")],
        *[("HTML/Javascript", "HTML/JavaScript"), ("Javascript-based", "JavaScript-based")],
        ("Javascript[2]", "JavaScript[2]"),
        ("Javascript, JavaScript", "JavaScript, JavaScript"),
    ],
)
def test_another_spelling_of_a_name_changes_no_value(before, after):
    before, after = (f"We need {name} for 30 days." for name in (before, after))
    assert not changes_value(before, after) and not changes_value(after, before)
    assert changes_value(before, after.replace("30", "60"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        *[("5 mW", "5 MW"), ("mW", "MW"), ("10 Mb", "10 MB"), ("Mb", "MB"), ("5 Mbps", "5 MBps")],
        *[("userId", "userID"), ("getUser", "getuser"), ("max_size", "MAX_SIZE")],
        *[("`GetItem`", "`getItem`"), ("Fetch()", "fetch()"), ("--dryRun", "--dryrun")],
        *[("GetObject", "SetObject"), ("GetItem", "GetItems"), ("AuthnRequest", "AuthzRequest")],
        *[("JavaScript", "TypeScript"), ("PayPal", "Stripe"), ("IPv4", "IPv6"), ("GET", "get")],
        *[("s3:PutObject", "s3:GetObject"), ("Python 3.10", "Python 3.1")],
    ],
)
def test_a_unit_or_an_identifier_has_one_spelling(before, after):
    before, after = (f"We need {name} for 30 days." for name in (before, after))
    assert changes_value(before, after) and changes_value(after, before)
