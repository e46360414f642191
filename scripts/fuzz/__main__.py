"""Runs the cases under caps on time and memory, and reports each fault."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the app

import sys
import time
import traceback
import warnings

from .parsers import PARSERS, accepts

MAX_SECONDS, MAX_BYTES = 2, 2 * 2**30


def main() -> None:
    cases, seed = map(int, [*sys.argv[1:3], *["20000", "0"][len(sys.argv) - 1 :]])
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    warnings.simplefilter("error")
    faults = 0
    for parser in sys.argv[3:] or PARSERS:
        accepted, slowest = 0, 0.0
        for case in range(seed, seed + cases):
            began = time.process_time()
            try:
                accepted += accepts(parser, case)
            except Exception as error:
                faults += 1
                place = traceback.extract_tb(error.__traceback__)[-1]
                print(f"{parser}, case {case}: {error!r:.200} at {place.filename}:{place.lineno}")
            slowest = max(slowest, time.process_time() - began)
        faults += slowest > MAX_SECONDS
        print(
            f"{parser}: {cases:,} cases, {accepted:,} accepted, slowest {slowest:.2f} s", flush=True
        )
    sys.exit(f"{faults} faults" if faults else 0)


if __name__ == "__main__":
    main()
