"""MLChalk against its baselines, over the same values and in the same run.

A topic's contests are in the module of its name. Its `rows` yields the work, the baseline's time,
ours, and their ratio.
"""

from argparse import Namespace
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec

from benchmarks.drags import Row
from mlchalk.engine import topics
from scripts.driver import Driver


def run(args: Namespace) -> Iterator[Row]:
    yield "Work", "Baseline, ms", "MLChalk, ms", "Times faster"
    driver = Driver.open("svm", home=args.folder)
    for name in args.topic or topics.CATALOGUE:
        if find_spec(module := f"{__name__}.{topics.module_name(name)}"):
            yield from import_module(module).rows(driver, args)
    driver.window.close()
