"""What three questions on real histories cost an agent. `pytest -s` prints the figures.

The script knows its questions and how to word an answer. Each URL, date and quote comes from a
reply.
"""

import asyncio
import json
import math
import re

from tests.support.mcp import client

BYTES_A_TOKEN = 2
"""Fewer than real tokenizers take: see docs/mcp.md."""


async def research(ask):
    def first(found, words):
        return next(hit for hit in found["hits"] if words in hit["text"])

    # 1. How soon does GitHub delete a profile after its account is cancelled?
    hit = first(await ask("find", text="GitHub delete profile after cancellation"), "days")
    days = re.search(r"\d+ days", hit["text"])[0]
    claim = f"Barring legal requirements, GitHub deletes a full profile within {days}."
    deletion = f"{claim} [terms]({hit['url']})"
    [fix] = (await ask("check", text=deletion))["fixes"]
    assert (await ask(fix["step"]["tool"], **fix["step"]["arguments"]))["counts"]
    assert (await ask("check", text=deletion, save=True))["ok"]

    # 2. On 1 June 2025, which payments did UptimeRobot refund?
    then = "2025-06-01"
    url = (await ask("find", text="UptimeRobot refund", as_of=then))["hits"][0]["url"]
    found = await ask("find", text="which payments are refundable", url_prefix=url, as_of=then)
    old = re.search(r"For payments[^.]*\.", first(found, "refundable")["text"])[0]
    [fix] = (await ask("check", text=f"{old} [terms]({url})"))["fixes"]  # the date is forgotten
    assert "as of" in fix["problem"]
    past = f'{old} [terms]({url} "as of {then}")'
    assert (await ask("check", text=past, save=True))["ok"]

    # 3. Has that changed since? When, and to what?
    [revision] = (await ask("diff", url=url, match="refund", since=then))["revisions"]
    assert any(old in change["before"] for change in revision["changes"])
    assert (await ask("govern", claim=old))["verdict"] == "superseded"
    await ask("history", url=url)
    hit = first(await ask("find", text="Withdrawal Period days", url_prefix=url), "calendar days")
    new = re.search(r"You have the right[^.]*\.", hit["text"])[0]
    assert (await ask("check", text=f"{past}\n\n{new} [terms]({url})", save=True))["ok"]
    return days, old, new, [time[:10] for time in revision["changed_between"]]


def test_three_questions_take_at_most_15_calls_and_10000_tokens(store, data):
    store.ingest(sorted((data / "histories").glob("*.warc.gz")))
    store.find("terms")  # a server would answer from part of the index meanwhile
    replies = []

    async def run():
        async with client(store, "--brief") as agent:

            async def ask(tool, **arguments):
                result = await agent.call_tool(tool, arguments)
                assert not result.is_error and result.structured_content is None, result
                replies.append("".join(part.text for part in result.content))
                return json.loads(replies[-1])

            return await research(ask)

    days, old, new, between = asyncio.run(run())
    assert (days, between) == ("90 days", ["2025-09-10", "2025-09-29"])
    assert "10 days or less" in old and "fourteen (14) calendar days" in new
    size = len("".join(replies).encode())
    tokens = math.ceil(size / BYTES_A_TOKEN)
    print(f"{len(replies)} calls, {size:,} bytes, at most {tokens:,} tokens")
    assert len(replies) <= 15 and tokens <= 10_000
