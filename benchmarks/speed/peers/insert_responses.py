"""Each response and each of its results as a row, through sqlite-utils.

Usage: insert_responses.py DATABASE ENVELOPES.jsonl
"""

import json
import sys
from itertools import islice
from pathlib import Path

from sqlite_utils import Database

_BATCH = 1000

database = Database(sys.argv[1])
with Path(sys.argv[2]).open(encoding="utf-8") as lines:
    while calls := [json.loads(line) for line in islice(lines, _BATCH)]:
        results = [
            {"call": call["response"]["requestId"], "rank": rank, **result}
            for call in calls
            for rank, result in enumerate(call["response"]["results"], 1)
        ]
        database["calls"].insert_all(calls, batch_size=_BATCH)
        database["results"].insert_all(results, batch_size=_BATCH)
