"""Every benchmark, as Markdown: python -m benchmarks [SECTION ...] [--emails ZIP] [--all]."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import gc
import tempfile
from pathlib import Path

from benchmarks import contests, course, diagnoses, drags, jobs, programs
from scripts.environment import compile_sources

SECTIONS = {
    "contests": contests.run,
    "drags": drags.run,
    "launch": jobs.launch,
    "jobs": jobs.in_the_window,
    "reading": jobs.reading,
    "course": course.run,
    "diagnoses": diagnoses.run,
    "tables": programs.tables,
    "runs": programs.runs,
    "commands": jobs.commands,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument(
        "--emails", type=Path, help="the course's corpus (default: the synthetic one)"
    )
    parser.add_argument("--topic", action="append", help="for contests, drags and diagnoses")
    parser.add_argument(
        "--size", action="append", help="for drags: only this size, such as examples"
    )
    parser.add_argument(
        "--all", action="store_true", help="for drags: a row for each, not each tab"
    )
    parser.add_argument("--seed", type=int, default=0, help="for the generated data")
    parser.add_argument("--scale", default="1", help="the display scale: 2 is a dense screen")
    parser.add_argument("--events", type=int, default=drags.EVENTS, help="in each drag")
    args = parser.parse_args()
    drags.EVENTS = args.events
    os.environ["QT_SCALE_FACTOR"] = args.scale
    compile_sources()
    gc.freeze()  # as the app does after its imports
    for name in args.sections or SECTIONS:
        print(f"\n## {name.capitalize()}\n")
        with tempfile.TemporaryDirectory() as folder:
            args.folder = Path(folder)
            for index, row in enumerate(SECTIONS[name](args)):
                cells = [f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in row]
                print(
                    "| "
                    + " | ".join(cells)
                    + " |"
                    + ("\n" + "|---" * len(row) + "|") * (not index),
                    flush=True,
                )


if __name__ == "__main__":
    main()
