"""How many seconds the local judge takes for the pairs of a file, once it is loaded.

Usage: python -m benchmarks.speed.local_judge PAIRS
"""

import json
import sys
import time
from pathlib import Path

from evidence_store.judging.local import LocalJudge
from evidence_store.judging.pairs import Pair

if __name__ == "__main__":
    judge = LocalJudge()
    pairs = [Pair(**fields) for fields in json.loads(Path(sys.argv[1]).read_bytes())]
    judge.judge(pairs[:1])
    start = time.perf_counter()
    judge.judge(pairs)
    print(time.perf_counter() - start)
