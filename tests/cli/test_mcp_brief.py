"""`mcp --brief`, `diff`, and the operator's demands."""

import json
import re

import jsonschema
import pytest
from evidence_store.cli.mcp.brief import Brief
from evidence_store.cli.mcp.tools import Permissions

from evidence_store import Store
from evidence_store.models.claims import Assurance
from tests.support.judges import Scripted
from tests.support.mcp import Agent
from tests.support.pages import URL, page, see
from tests.support.server import Reply

OLD = "You can return goods within 30 days of delivery."
NEW = "You can return goods within 14 days of delivery."
OWN = "Goods can be returned within 14 days of delivery."
TEN = [f"Parcel service number {n} delivers within {n + 20} hours." for n in range(10)]
SHELL = re.compile(r"evidence-store [a-z]|[ `(]--[a-z]")


@pytest.fixture
def shop(store):
    see(store, "2026-01-10", page(OLD, *TEN))
    see(store, "2026-03-10", page(NEW, *TEN))
    return store


def linked(*sentences, url=URL):
    return "\n\n".join(f"{sentence} <{url}>" for sentence in sentences)


def test_a_passing_check_is_small_and_names_what_it_rests_on(shop):
    agent, other = Agent(shop, brief=True, allow=["add_page"]), "https://shop.example/help"
    assert agent("check", text=linked(*TEN)) == {"ok": True, "verified": {"quoted": 10}}

    agent("add_page", url=other, content=page("Our shops open on Sundays."))
    agent("cite", claim=OWN, url=URL, quote=NEW)
    text = f"{linked(*TEN, OWN)}\n\n{linked('Our shops open on Sundays.', url=other)} Enjoy."
    passed = agent("check", text=text, save=True, allow_uncited=True)
    assert (passed["ok"], passed["verified"]) == (True, {"quoted": 11, "asserted": 1})
    assert (passed["caveats"], passed["unchecked_sentences"]) == ({"supplied": 1}, 1)
    assert shop.answer(passed["answer_id"]).ok and len(agent.text) < 400


def test_a_pass_names_a_lesser_source_that_says_otherwise(shop):
    agent, other = Agent(shop, brief=True), "https://forum.example/returns"
    see(shop, "2026-03-10", page(OLD), url=other)
    shop.authority("shop.example", tier="original")
    assert "dissent" not in agent("check", text=linked(NEW))
    shop.cite(NEW, url=other, quote=OLD, contradicts=True)
    checked, ruling = agent("check", text=linked(NEW)), agent("govern", claim=NEW)
    assert (checked["ok"], ruling["verdict"]) == (True, "verified")
    assert checked["dissent"] == ruling["dissent"] == {other: "contradicted"}


def test_a_pass_says_when_it_verified_nothing_or_looks_ahead(shop):
    agent = Agent(shop, brief=True)
    assert "claims nothing" in agent("check", text="I don't know.")["note"]
    ahead = agent("check", text=f'{NEW} ([terms]({URL} "as of 2131-01-01"))')
    assert ahead["caveats"] == {"future_date": 1} and "may change" in ahead["note"]


def test_following_the_steps_makes_an_answer_pass(shop, server):
    server.routes["/help"] = Reply(page("Our shops open on Sundays."))
    agent = Agent(shop, brief=True, allow_private=True)
    text = f"{linked(OWN)}\n\n{linked('Our shops open on Sundays.', url=server.url('/help'))}"
    steps = [fix["step"] for fix in agent("check", text=text)["fixes"]]
    assert [step["tool"] for step in steps] == ["cite", "fetch"]
    for step in steps:
        jsonschema.validate(step["arguments"], agent.tools[step["tool"]].input_schema)
        agent.take(step)
    assert agent("check", text=text)["ok"]


def test_fixes_come_ten_at_a_time(shop):
    agent, wrong = Agent(shop, brief=True), [each.replace("hours", "days") for each in TEN]
    first = agent("check", text=linked(*wrong, OLD))
    assert [fix["sentence"] for fix in first["fixes"]] == wrong
    last = agent("check", text=linked(*wrong, OLD), offset=first["next_offset"])
    assert (last["ok"], last["fixes"][0]["page_says"], "next_offset" in last) == (False, NEW, False)


def test_no_reply_or_error_has_a_shell_command(shop, server):
    agent, unheld = Agent(shop, brief=True, allow=["signoff"]), server.url("/unheld")
    dates = (None, "2020-01-01", "2026-02-10")
    calls = [
        *(("govern", {"claim": c, "as_of": t}) for c in (OLD, NEW, OWN, "Cats.") for t in dates),
        *(("check", {"text": linked(OLD, OWN), "as_of": t, "max_age": "1d"}) for t in dates),
        *(("read", {"url": url, "as_of": t}) for url in (URL, unheld) for t in dates),
        *(("cite", {"claim": OLD, "url": URL, "quote": q}) for q in (OLD, NEW, "delivers", "")),
        ("cite", {"claim": OWN, "url": unheld, "quote": NEW}),
        ("check", {"text": linked(NEW, url=unheld), "fetch": True}),
        ("fetch", {"urls": [unheld]}),
        ("find", {"text": "goods", "per_source": True, "kind": "lead"}),
        ("diff", {"from_version": 1, "since": "2026-01-01"}),
        ("signoff", {"id": shop.cite(OWN, url=URL, quote=NEW).id}),
    ]
    steps = set()
    for tool, arguments in calls:
        reply = agent(tool, **arguments)
        assert not SHELL.search(agent.text) and "fault of the server" not in agent.text, agent.text
        for step in filter(None, (each.get("step") for each in (reply, *reply.get("fixes", ())))):
            jsonschema.validate(step["arguments"], agent.tools[step["tool"]].input_schema)
            steps.add(step["tool"])
    assert steps == {"fetch", "backfill"}
    assert not server.paths


def test_words_that_are_not_yet_in_force_say_so(store):
    see(store, "2026-01-10", page(OLD))
    see(store, "2026-03-10", page(NEW, effective="1 May 2026"))
    agent, then = Agent(store, brief=True), {"as_of": "2026-04-01"}
    assert agent("find", text="14 days", **then)["hits"][0]["in_force"] is False
    assert agent("cite", claim=OWN, url=URL, quote=NEW, **then)["in_force"] is False
    announced = agent("read", url=URL, **then)
    assert NEW in announced["text"] and not SHELL.search(agent.text)
    assert OLD in agent.take(announced["step"])["text"]


def test_a_refused_quote_shows_the_nearest_sentence_and_meets_the_schema(shop):
    asked = {"claim": OWN, "url": URL, "quote": NEW.replace("14", "15")}
    for agent in (Agent(shop, brief=True), Agent(shop)):
        assert (agent("cite", **asked)["nearest"], agent.result.is_error) == (NEW, True)
    jsonschema.validate(agent.result.structured_content, agent.tools["cite"].output_schema)


def test_the_list_of_tools_is_small_and_unknown_arguments_are_still_refused(shop):
    full, brief = Agent(shop), Agent(shop, brief=True)
    listed = [tool.model_dump_json(exclude_none=True) for tool in brief.tools.values()]
    assert len("".join(listed)) < 12_000
    for agent in (full, brief):
        assert "additionalProp" not in json.dumps([t.input_schema for t in agent.tools.values()])
    assert "no 'asof'" in brief("govern", claim=OLD, asof="2026-01-10")["error"]
    assert "asof" in brief("check", claims=[{"claim": OLD, "asof": "2026-01-10"}])["error"]
    assert brief("govern", claim=NEW, require_review=True)["verdict"] == "unverified"
    as_text = json.dumps([{"claim": NEW, "url": URL}])
    assert full("check", claims=as_text, as_of="null", max_age=None)["ok"]


@pytest.mark.parametrize("brief", [False, True])
def test_the_pages_of_a_diff_hold_each_change_once(shop, brief):
    see(shop, "2026-04-10", page(NEW, *(each.replace("hours", "days") for each in TEN)))
    agent, offset, afters = Agent(shop, brief=brief), 0, []
    while offset is not None:
        reply = agent("diff", url=URL, limit=4, offset=offset)
        afters += [c["after"] for revision in reply["revisions"] for c in revision["changes"]]
        offset = reply.get("next_offset")
    assert afters == [c.after for each in shop.diff(URL).revisions for c in each.changes]
    assert len(afters) == reply["total"] == 11


@pytest.mark.parametrize("brief", [False, True])
def test_no_tool_verifies_below_the_operators_assurance(shop, brief):
    agent = Agent(shop, brief=brief, min_assurance=Assurance.JUDGED)
    assert not agent("cite", claim=OWN, url=URL, quote=NEW)["counts"]
    assert shop.govern(OWN).verdict == "verified"
    for lower in ({}, {"min_assurance": "asserted"}):
        assert agent("govern", claim=OWN, **lower)["verdict"] == "unverified"
        assert not agent("check", text=linked(OWN), **lower)["ok"]
        assert not agent("check", claims=[{"claim": OWN, "url": URL, "quote": NEW}], **lower)["ok"]
    assert not agent("check", text=f"{linked(NEW)} Refunds are instant.", allow_uncited=True)["ok"]
    assert agent("find", text=OWN, kind="claim")["hits"][0]["verdict"] == "unverified"
    agent("govern", claim=OWN.replace("Goods", "All goods"))
    assert '"verified"' not in agent.text
    assert "sql" not in agent.tools
    assert "sql" in Agent(shop, min_assurance=Assurance.JUDGED, allow=["sql"]).tools

    assert agent("check", text=linked(NEW))["ok"]
    assert not agent("check", text=linked(NEW), min_assurance="reviewed")["ok"]


def test_an_agent_cannot_change_or_overrule_the_judge(shop):
    false = "Goods can be exchanged within 14 days of delivery."
    judged = Store(shop.path, actor="agent", judge=Scripted(supports=[(OWN, NEW)]))
    agent = Agent(judged, brief=True, min_assurance=Assurance.JUDGED)
    assert agent("check", text=linked(OWN))["verified"] == {"judged": 1}
    assert "no 'judge'" in agent("check", text=linked(false), judge="rules")["error"]
    assert "operator" in agent("cite", claim=false, url=URL, quote=NEW, confirm="Same")["error"]
    assert not agent("cite", claim=false, url=URL, quote=NEW)["counts"]
    [fix] = agent("check", text=linked(false))["fixes"]
    assert (fix["page_says"], "step" in fix) == (NEW, False)


def test_advice_for_the_operator_names_the_command_and_is_not_given_to_the_agent(shop, server):
    due = "A page was read under older rules. Run: evidence-store reextract"
    told = Brief(Permissions()).error(due, {})["error"]
    assert told == "A page was read under older rules. Ask the operator to run `reextract`."
    agent = Agent(shop, brief=True, allow=["signoff"])
    agent("fetch", urls=[server.url("/terms")])
    assert "Ask the operator to allow `allow_private`" in agent.text and "Pass" not in agent.text
    agent("cite", claim=OWN.replace("14", "15"), url=URL, quote=NEW)
    assert "`confirm` (if the operator allows it)" in agent.text
    assert "authenticate" not in agent.tools["signoff"].description


def test_the_forms_in_the_description_pass_and_the_past_is_counted(store):
    see(store, "2025-02-10", page("The fee is $4."))
    see(store, "2025-03-10", page("The fee is $4."))
    see(store, "2026-03-10", page("The fee is $5."))
    agent = Agent(store, brief=True)
    forms = re.findall(r"(?:The|As of) .*?\)\)\.", agent.tools["check"].description)
    reply = agent("check", text="# Fees\n\n" + " ".join(forms).replace("URL", URL))
    assert reply == {"ok": True, "verified": {"quoted": 2}, "about_the_past": 1, "unread": 1}


def test_no_citation_is_advised_that_could_not_count(shop):
    agent = Agent(shop, brief=True, min_assurance=Assurance.JUDGED)
    assert "step" not in agent("check", text=linked(OWN))["fixes"][0]


def test_a_long_sentence_is_shown_where_it_changed(store):
    for day, days in (("2026-01-10", 30), ("2026-03-10", 14)):
        see(store, day, page(f"Goods {'and more goods ' * 100}come back within {days} days."))
    [change] = Agent(store, brief=True)("diff", url=URL)["revisions"][0]["changes"]
    assert "30 days" in change["before"] and "14 days" in change["after"]
