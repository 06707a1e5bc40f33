"""A reviewer who fills in the site's own forms, as a browser without scripts would."""

import lxml.html
from evidence_store.cli.site.access import Access
from evidence_store.cli.site.app import application
from starlette.testclient import TestClient

from tests.support.reports import each, words

ORIGIN = "http://127.0.0.1:8765"


class Reviewer:
    def __init__(self, store, name):
        self.access = Access(name)
        self.client = TestClient(application(store, self.access), base_url=ORIGIN)

    def open(self, path="/", **query):
        return self._arrive(self.client.get(self.access.root + path, params=query))

    def fields(self, label, within="", **typed):
        """Of the first form with that button."""
        path = f"{within}//form[@method='post']//button[normalize-space() = $label]"
        button = lxml.html.fromstring(self.html).xpath(path, label=label)[0]
        form = next(button.iterancestors("form"))
        return dict(form.form_values()) | typed | {"do": button.get("value")}

    def press(self, label, within="", **typed):
        """Gives what the next page says of it."""
        headers = {"Origin": ORIGIN, "Sec-Fetch-Site": "same-origin"}
        fields = self.fields(label, within, **typed)
        self._arrive(self.client.post("/act", data=fields, headers=headers))
        return words(self.html, "//aside/p")

    def piles(self):
        return each(self.open(), "//section/@id")

    def _arrive(self, response):
        assert response.status_code == 200, words(response.text)
        self.html, self.url = response.text, response.url
        return self.html
