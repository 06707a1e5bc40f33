"""A claim's statement: the key under which the record files all claims with the same words."""

from evidence_store.db.records import derived_id
from evidence_store.db.writer import Writer
from evidence_store.language.markdown import spellings
from evidence_store.language.tokens import fold


def statement(claim: str) -> str:
    """Forgives what matching forgives, and the last full stop. A row keeps its columns."""
    cells = claim.removesuffix(".").removesuffix("。").split("|")
    return derived_id("stmt", *map(fold, cells))


def plain_statement(claim: str) -> str:
    return statement(spellings(claim)[-1])


def append_restatement(writer: Writer, claim: str) -> None:
    """Ties a claim with Markdown marks to the same claim without them."""
    if (marked := statement(claim)) != (plain := plain_statement(claim)):
        writer.append("restatement", restatements={"statement": marked, "plain": plain})
