"""What a server exchanges with `Store.site`. Importing it loads the templates' libraries."""

from evidence_store.review.downloads import Download
from evidence_store.review.rendering import restored
from evidence_store.review.site import Site
from evidence_store.review.visits import Outcome, Visit

__all__ = ["Download", "Outcome", "Site", "Visit", "restored"]
