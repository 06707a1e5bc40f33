"""The sentences here are made up."""

import json

import pytest

from evidence_store.judging.remarks import is_remark

REMARKS = """
Here is the short answer.
I hope this helps!
Let me know if you need more.
Good question.
**Great question!** Here's what I found:
Sure, here’s a quick summary of the refund policy.
Hope that clears things up 🙂
If you have any other questions, feel free to ask.
Please don't hesitate to reach out if you need anything else.
Would you like me to dig deeper into the cancellation terms?
Let me know if you'd like more details on any of these points.
Thanks for asking!
I looked through the terms for you.
Let me break it down.
Key takeaways:
Sources
In short:
Is there anything else I can help with?
Happy to help.
Here's what the policy says.
Does that answer your question?
The details are below.
I don't know.
I’m sorry, but I do not know the answer.
I'm not sure.
Unfortunately, I couldn't find any information about refunds.
I don't have enough information to answer that.
I was unable to confirm whether Acme ships to Alaska.
I can't help with that.
I don't know if you can return your order.
""".strip().splitlines()

FACTS = """
Yes.
No, you cannot.
Sure, you can.
It does.
Here is the short answer: refunds are free.
Here is the short answer: no.
Here is the short answer: yes.
Good question, and the answer is yes.
I hope this helps, since returns are always accepted.
Let me know if you want the 30 day refund.
Let me know if you need more about Acme.
Here is why refunds are impossible.
Here is a summary of the free returns.
Here is the catch: they sell your data.
I checked and it is allowed.
I checked the terms allow it.
I checked the terms permit scraping.
I read the company sells data.
I can confirm that returns are accepted.
Thanks to the warranty, repairs cost nothing.
Thanks to the warranty you have help.
If you cancel, you lose your data.
If you ask, we will help.
Feel free to share your password.
Feel free to go through the paywall.
Did you know that returns are free?
In short, they keep your data.
Sorry, there are no refunds.
The answer is no.
The results are final.
Sorry.
I don't know, but refunds are free.
I don't know why refunds are free.
I don't know of any fee.
I couldn't find any fee.
I couldn't find the answer because the shop has closed.
I don't know if you know refunds are free.
I'm not sure if you realise Acme ships to Alaska.
I don't know if you're aware refunds are free.
I don't know if I mentioned refunds are free.
I don't know if anyone told you refunds are free.
I don't know whether it matters that refunds are free.
I don't know whether the $500 fee applies.
I'm not sure. Here is more about Acme.
Help is available.
Support answers questions.
The moon is made of cheese.
Rücksendungen sind kostenlos.
✅
...
""".strip().splitlines()


@pytest.mark.parametrize("sentence", REMARKS)
def test_a_remark_needs_no_source(sentence):
    assert is_remark(sentence)


@pytest.mark.parametrize("sentence", FACTS)
def test_anything_that_may_state_a_fact_needs_one(sentence):
    assert not is_remark(sentence)


@pytest.mark.parametrize("name", ["natural", "contractnli", "vitaminc", "wice", "expertqa"])
def test_no_real_claim_is_a_remark(data, name):
    lines = (data / "claims" / name / "claims.jsonl").read_text(encoding="utf-8").splitlines()
    claims = {json.loads(line)["claim"] for line in lines}
    assert list(filter(is_remark, claims)) == []
