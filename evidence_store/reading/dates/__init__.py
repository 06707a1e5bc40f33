"""When a page says that it was published, modified and takes effect."""

from evidence_store.reading.dates.finding import find_dates

__all__ = ["find_dates"]
