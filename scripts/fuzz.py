"""Seeded mutation of good input to each parser: python -m scripts.fuzz [CASES] [SEED].

A parser may accept or raise InputError. Anything else is a fault, and so is passing a cap.
"""

import contextlib
import copy
import io
import json
import random
import sys
import tempfile
import time
import warnings
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import PAIR, Exact, Integer, ListOf, Number
from mlchalk.engine.course import attempts, questions
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.data.table.formats import sheet_of
from mlchalk.engine.data.table.suggestion import suggest
from mlchalk.engine.grading.reading import read_answer
from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.question_text import formula_picture
from mlchalk.engine.output.session import Scene, Session, Snapshot, ViewState
from mlchalk.gui.theme.style import LIGHT

MAX_SECONDS, MAX_BYTES = 2, 2 * 2**30
_SPLICES = [
    *"0123456789,.;:\t\n\r \"'#%/^-+()[]e|\0\ufeff−²٣\\",
    *("1e999", "nan", "inf", "NA", "sep=;\n", "exp(", "9" * 400, "(" * 200, "^9^9", "1/0", "1,000"),
]
_JSON: list[Any] = [
    None,
    True,
    -1,
    0,
    0.5,
    1e308,
    10**400,
    "",
    "x",
    "\ud800",
    [],
    [[]],
    [None],
    {},
    [1, 2],
    [[1, 2, 3]],
]
_TABLES = (
    "a,b,c\n1.5,2,yes\n-3,4e1,no\n0,1,yes\n",
    'Title;;\n\n"x";"y";"k"\n1,5;1.200,5;A\n2,25;3;b\n',
    "+1 1:0.5 2:3\n-1 2:1\n+1 1:2\n",
    "# u v w\n1 0 1\n0 1 1\n1 1 0\n",
)
_ARITHMETIC = (
    "-(ln 3, sqrt(2)/6)",
    r"\frac{1}{2}\times 10^{-1}",
    "1.0e+02 *\n0.5 1.5",
    "a | b\n1 | 2",
)
_MESSAGES = "label\ttext\n" + "spam\twin cash now\nham\tsee you at lunch\n" * 6


def _mutated(rng: random.Random, text: str) -> str:
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 0, 1, 1, 3, 12])
        text = (
            text[:start]
            + rng.choice(["", text[start:end] * 3, *rng.sample(_SPLICES, 4)])
            + text[end:]
        )
    return text


def _damaged(rng: random.Random, data: bytes) -> bytes:
    changed = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        changed[rng.randrange(len(changed))] = rng.randrange(256)
    return bytes(changed[: rng.choice([len(changed)] * 9 + [rng.randrange(len(changed))])])


def _number(rng: random.Random) -> None:
    kind: Any = rng.choice([Number(), Exact(0, 1), Integer(0, 99), PAIR, ListOf(PAIR, 2, 2)])
    value = kind.parse(_mutated(rng, rng.choice(["0.05", "1/20", "5e-2", "7", "1, 2", "3 1; 1 2"])))
    assert kind.parse(kind.text(value)) == value


def _answer(rng: random.Random) -> None:
    right = rng.choice([0.235, [2.5, 7.9, 28.4], 3, True, [("free", 7)], "line", float("inf")])
    text = _mutated(
        rng, rng.choice(["47/200", "2.5 7.9 28.4", "η=0.1 & 23.5%", "free: 7", *_ARITHMETIC])
    )
    for entry, true in zip(read_answer(text, right), flatten(right), strict=False):
        entry.is_close(true), entry.shown()


def _formula(rng: random.Random) -> None:
    topic = topics.load("kernels")
    text = rng.choice(["exp(-norm(x-z)^2/0.5)", "(dot(x,z)+1)^3", "min(x1,z1)*tanh(x2*z2)"])
    topic.result(topic.start().changed({"formula": _mutated(rng, text)})).compute_fast()


_MATHS = [
    *(
        "sum_i ",
        r"\sum_{j \ne i}",
        r"\frac{",
        "^T",
        "_{ij}",
        "^{(i)}",
        "||",
        " = ",
        " s.t. ",
        "max_α ",
    ),
    *(
        "I",
        "X",
        "x_i",
        "inv(",
        "diag(",
        "O(",
        "∂²/∂η² ",
        "''",
        "^-1",
        " > 0",
        "[i]",
        r"\\",
        "$",
        "@",
        "^t",
    ),
]


def _course_answer(rng: random.Random) -> None:
    parts = [part for _, part in questions.every_part() if part.form != "numbers"]
    part = rng.choice(parts + [each for each in parts if each.form == "formula"] * 4)
    text = attempts.right_answer(part)
    for _ in range(rng.randint(0, 2)):
        place = rng.randint(0, len(text))
        text = text[:place] + rng.choice(_MATHS) + text[place + rng.choice([0, 0, 1, 4]) :]
    text = _mutated(rng, text) if rng.random() < 0.5 else text
    if lines := attempts.understood(part, text):
        formula_picture(lines, 1, {"width": 300, "size": 12, "palette": LIGHT}, 12)
    attempts.judge(part, text)
    if rng.random() < 0.2:
        attempts.at_work(part, text)


def _table(rng: random.Random) -> None:
    data = _mutated(rng, rng.choice(_TABLES)).encode(
        rng.choice(["utf-8", "utf-16", "cp1252"]), "replace"
    )
    kind: Any = (topics.load(rng.choice(["gda", "glm", "one-class", "naive-bayes"])).data or "  ")[
        1
    ]
    sheet = sheet_of(data if rng.random() < 0.8 else _damaged(rng, data or b" "), "table")
    suggest(sheet, kind.needs)
    kind.from_sheet(sheet, Columns())


@cache
def _zipped_corpus() -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for index, folder in enumerate(["train/spam", "train/ham", "test/spam", "test/ham"] * 2):
            archive.writestr(f"{folder}/{index}.txt", f"win lunch {folder[-3:]}")
        archive.writestr("dic.dat", "win\nlunch\nham\n")
    return out.getvalue()


def _corpus(rng: random.Random) -> None:
    is_zip = rng.random() < 0.5
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mail.zip" if is_zip else "mail.tsv")
        path.write_bytes(
            _damaged(rng, _zipped_corpus()) if is_zip else _mutated(rng, _MESSAGES).encode()
        )
        CorpusKind().load(path, Columns())


@cache
def _good_file(name: str) -> Any:
    snapshot = Snapshot(
        name, topics.load(name).start(), view_state=ViewState(1, 0, {"a": (0, 1, 0, 1)})
    )
    return json.loads(chalk_file.dumps(Session(name, {name: snapshot}, (Scene(snapshot, "t"),))))


def _saved_file(rng: random.Random) -> None:
    whole = copy.deepcopy(_good_file(rng.choice(list(topics.CATALOGUE))))
    node = rng.choice(
        [whole, whole["data"] or whole, whole["tabs"][0], *[whole["tabs"][0]["settings"]] * 3]
    )
    while True:
        key = rng.choice(list(node)) if isinstance(node, dict) else rng.randrange(len(node))
        if not (isinstance(node[key], dict | list) and node[key] and rng.random() < 0.8):
            break
        node = node[key]
    is_text = isinstance(node[key], str) and rng.random() < 0.5
    node[key] = _mutated(rng, node[key]) if is_text else rng.choice(_JSON)
    data = json.dumps(whole).encode()
    session = chalk_file.loads(data if rng.random() < 0.9 else _damaged(rng, data))
    assert chalk_file.loads(chalk_file.dumps(session)).scenes == session.scenes


PARSERS: dict[str, Callable[[random.Random], None]] = {
    "number": _number,
    "answer": _answer,
    "formula": _formula,
    "course answer": _course_answer,
    "table": _table,
    "corpus": _corpus,
    "saved file": _saved_file,
}


def accepts(parser: str, case: int) -> bool:
    with contextlib.suppress(InputError):
        PARSERS[parser](random.Random(case))
        return True
    return False


def main() -> None:
    cases, seed = map(int, [*sys.argv[1:], *["20000", "0"][len(sys.argv) - 1 :]])
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    warnings.simplefilter("error")
    faults = 0
    for parser in PARSERS:
        accepted, slowest = 0, 0.0
        for case in range(seed, seed + cases):
            began = time.process_time()
            try:
                accepted += accepts(parser, case)
            except Exception as error:
                faults += 1
                print(f"{parser}, case {case}: {error!r:.200}")
            slowest = max(slowest, time.process_time() - began)
        faults += slowest > MAX_SECONDS
        print(
            f"{parser}: {cases:,} cases, {accepted:,} accepted, slowest {slowest:.2f} s", flush=True
        )
    sys.exit(f"{faults} faults" if faults else 0)


if __name__ == "__main__":
    main()
