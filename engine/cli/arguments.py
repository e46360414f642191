"""What can be typed after `mlchalk`. It imports nothing heavy, so that help is instant."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from mlchalk.engine.core.errors import InputError

VERBS = {
    "topics": "list the topics, or one's settings, presets and results",
    "questions": "list the course's questions, or show one in full",
    "solve": "print a topic's results",
    "check": "judge an answer or a program's run, and find what went wrong",
    "export": "write a plot, table, report, animation, script or .chalk file",
    "worksheet": "write a problem sheet or an online quiz, and its key",
    "mark": "mark a class's answers to a worksheet",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def parse(words: Sequence[str]) -> argparse.Namespace:
    """With no verb, `verb` is "window"."""
    verb = words[0] if words and words[0] in VERBS else "window"
    if verb == "window":
        listing = "\n".join(f"  mlchalk {name:<10} {text}" for name, text in VERBS.items())
        parser = _Parser(
            "mlchalk",
            description="Open the window.",
            epilog=f"other commands:\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("source", nargs="?", metavar="FILE.chalk")
    else:
        parser = _Parser(f"mlchalk {verb}", description=VERBS[verb].capitalize() + ".")
    add = parser.add_argument
    if verb in ("solve", "check", "export"):
        add(
            "source", metavar="TOPIC|QUESTION|FILE.chalk" if verb == "check" else "TOPIC|FILE.chalk"
        )
    if verb in ("window", "solve", "check", "export"):
        _add_input(parser)
    if verb in ("topics", "questions", "solve", "check"):
        add("--json", action="store_true", help="print one JSON object")
    if verb == "topics":
        add("topic", nargs="?")
    if verb == "questions":
        add("question", nargs="?")
    if verb == "check":
        work = parser.add_mutually_exclusive_group(required=True)
        work.add_argument(
            "--answer", help="RESULT=VALUES for a topic, or the whole answer to a question"
        )
        work.add_argument(
            "--run",
            action="append",
            type=Path,
            metavar="FILE",
            help="a program's arrays: a .mat, .npz or CSV file, or a folder; it can be repeated",
        )
        add(
            "--take",
            action="append",
            default=[],
            metavar="ROLE=ARRAY",
            help="say which array of the run is which, such as weights=theta or loss=none",
        )
        add("--reveal", action="store_true", help="show the right answer too")
    if verb == "export":
        add(
            "--out",
            required=True,
            type=Path,
            help=".png .svg .pdf .gif .csv .md .tex .py or .chalk",
        )
        add(
            "--plot",
            help="one plot, by name; without it a picture has them all, and a PDF is the report",
        )
        add("--scenes", action="store_true", help="the file's lecture, as .pdf slides or one .html")
        add("--table", help="a table, by title or number, or 'data' (default: the results)")
        add(
            "--include-corpus",
            action="store_true",
            help="put an opened corpus in a .chalk file, which reveals each message's words",
        )
        add("--size", metavar="WxH", help="of a picture, in pixels")
    if verb in ("worksheet", "mark"):
        _add_worksheet(parser, verb)
    rest = list(words[verb != "window" :])
    if "--answer" in rest[:-1]:  # an answer may start with a minus sign, and is not then an option
        place = rest.index("--answer")
        rest[place : place + 2] = [f"--answer={rest[place + 1]}"]
    return parser.parse_args(rest, argparse.Namespace(verb=verb))


def _add_worksheet(parser: argparse.ArgumentParser, verb: str) -> None:
    add = parser.add_argument
    add("topics", nargs="+", metavar="TOPIC[:KIND]", help="either can be 'all'")
    add("--seed", required=True, help="the same seed gives the same problems, so keep it secret")
    add("--questions", type=Path, metavar="FILE.chalk", help="has the questions that 'own' names")
    if verb == "mark":
        add("--answers", required=True, type=Path, help="the key grid's columns, and 'student'")
        add("--out", required=True, type=Path, metavar="MARKS.csv")
        add("--json", action="store_true", help="print one JSON object")
        return
    add("--out", required=True, type=Path, help=".pdf, .tex, .xml for Moodle or .zip for Canvas")
    add(
        "--key",
        action="append",
        default=[],
        type=Path,
        help=".pdf, .tex, or .csv for an answer grid; it can be repeated",
    )
    add("--variants", help="how many numbered variants")
    add("--title", help="the course's title")
    add("--date", help="printed as it is typed")
    add("--paper", help="a4 (the default) or letter")
    add("--two-sided", action="store_true", help="start each variant on a new sheet of paper")
    add("--no-solutions", dest="solutions", action="store_false", help="only answers in the key")


def _add_input(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--topic", help="the tab to open, or to take from a .chalk file")
    add("--preset", metavar="NAME", help="the example to start from")
    add("--data", type=Path, metavar="PATH", help="a table, or a corpus")
    add(
        "--features",
        metavar="A,B",
        help="columns, by name or number from 1, or as 3-10 (default: all)",
    )
    add("--label", metavar="C", help="the label column (default: the last)")
    add("--positive", metavar="VALUE", help="the label of the positive class")
    add("--transpose", action="store_true", help="each column of the file is an example")
    add("--label-file", type=Path, metavar="PATH", help="the labels, if they have their own file")
    add("--test", type=Path, metavar="PATH", help="test examples, with the same columns")
    add("--test-label-file", type=Path, metavar="PATH", help="the labels of the test examples")
    add("--standardise", action="store_true", help="give each feature mean 0 and deviation 1")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="JSON, or else plain text")
