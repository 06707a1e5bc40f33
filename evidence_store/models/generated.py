"""An answer that a provider's model wrote. It is something to audit, never evidence."""

from evidence_store.models.base import Model


class Reference(Model):
    """A page that a generated answer leans on."""

    url: str
    number: int | None = None
    """The `n` of the answer's `[n]` marks. None when the text has no mark for it."""
    title: str | None = None
    quotes: tuple[str, ...] = ()
    """What the provider says the page says."""
    field: str | None = None
    """The part of a structured answer that it is offered for."""


class GeneratedAnswer(Model):
    text: str
    """Markdown. A structured answer is one paragraph for each value."""
    references: tuple[Reference, ...] = ()

    @property
    def markdown(self) -> str:
        """The text, then its unmarked sources as a list, then a definition for each `[n]`."""
        listed = dict.fromkeys(
            f"- <{each.url}>"
            for each in self.references
            if each.number is None and each.url not in self.text
        )
        defined = dict.fromkeys(
            f"[{each.number}]: {each.url}" for each in self.references if each.number is not None
        )
        return "\n\n".join(filter(None, [self.text, "\n".join(listed), "\n".join(defined)]))
