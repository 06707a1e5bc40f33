"""Where LangExtract's aligner, with its defaults, puts each quote in a text.

Usage: align_quotes.py TRIALS.json
"""

import json
import sys
import time
from pathlib import Path

from langextract.data import Extraction
from langextract.resolver import WordAligner


def aligned(quotes: list[str], text: str) -> dict[str, object]:
    extractions = [Extraction("quote", quote) for quote in quotes]
    start = time.process_time()
    WordAligner().align_extractions([extractions], text)
    seconds = time.process_time() - start
    statuses = [each.alignment_status and each.alignment_status.value for each in extractions]
    return {"seconds": seconds, "statuses": statuses}


trials = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
quotes, text = trials["quotes"], trials["text"]
aligned(quotes[:1], text[:1000])
alone = [aligned([quote], text) for quote in quotes]
print(json.dumps({"alone": alone, "together": aligned(quotes, text)}))
