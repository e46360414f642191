"""Runs the monkey, reports each fault with the actions before it, and logs the memory."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import faulthandler
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler

from scripts.driver import OFFSCREEN_NOTICE, Driver, resident_mib

from .rounds import PURSUITS, Monkey

ROUND = 200
HANG_SECONDS = 300  # a round that takes longer has hung, and ends the run


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.monkey")
    parser.add_argument("actions", type=int, nargs="?", default=100_000)
    parser.add_argument("seed", type=int, nargs="?", default=0)
    parser.add_argument("--pursuit", choices=PURSUITS, help="spend every round on this")
    args = parser.parse_args()
    warnings.simplefilter("error")
    faulthandler.enable()  # or a crash inside Qt would end the run without a word
    faults, done, began = 0, 0, time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver.open("logistic", home=Path(folder, "home"))
        monkey = Monkey(driver, args.seed, Path(folder))

        def report(fault: str) -> None:
            nonlocal faults
            faults += 1
            print(*monkey.hand.recent, driver.state.described(), fault, sep="\n", flush=True)

        sys.excepthook = lambda _, error, __: report("".join(traceback.format_exception(error)))
        qInstallMessageHandler(
            lambda _, __, text: None if OFFSCREEN_NOTICE in text else report(f"Qt: {text}")
        )
        while done < args.actions:
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            try:
                monkey.round(min(ROUND, args.actions - done), args.pursuit)
            except Exception:
                report(traceback.format_exc())
            before, done = done, monkey.action_count
            if done // 2000 > before // 2000:
                seconds = time.monotonic() - began
                print(f"{done:,} actions, {seconds:.0f} s, {resident_mib():.0f} MiB", flush=True)
        memory, reached = resident_mib(), monkey.hand.reached
        unused = sorted(set(driver.window.commands) - reached)
        driver.window.close()
    print(f"Used {len(reached):,} controls and commands. Unused commands: {', '.join(unused)}.")
    print(f"{done:,} actions, {faults} faults, {memory:.0f} MiB at the end.")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
