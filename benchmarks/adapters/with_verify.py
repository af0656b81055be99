"""verify's Python API. The work is done in a worker, so the time is the elapsed time, which is never less."""

import json
import sys
import time

import verify

for line in sys.stdin:
    case = json.loads(line)
    started = time.perf_counter()
    verdict = verify.check(case["latex"], assume=case["assume"], jobs=1).verdict
    seconds = time.perf_counter() - started
    holds = {"proved": True, "tested": True, "refuted": False}.get(verdict)
    print(json.dumps({"id": case["id"], "holds": holds, "seconds": seconds, "proved": verdict == "proved"}))
