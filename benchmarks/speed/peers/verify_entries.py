"""How many seconds provtrail takes to verify a ledger of made-up entries.

Usage: verify_entries.py LEDGER ENTRIES
"""

import sys
import time

from provtrail.ledger import Ledger

ledger, entries = Ledger(sys.argv[1]), int(sys.argv[2])
for n in range(entries):
    ledger.add(source_url=f"https://made-up.example/{n}", content=f"Page {n}", title=f"Page {n}")
times = []
for _ in range(5):
    start = time.perf_counter()
    report = ledger.verify()
    times.append(time.perf_counter() - start)
    assert report.ok
    assert report.record_count == entries
print(min(times))
