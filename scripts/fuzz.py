"""Seeded mutation of good input to each parser: python -m scripts.fuzz [CASES] [SEED] [PARSER...].

A parser may accept or raise InputError. Anything else is a fault, and so is passing a cap.
"""

import bz2
import contextlib
import copy
import gzip
import io
import json
import lzma
import random
import sys
import tarfile
import tempfile
import time
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import savemat

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import PAIR, Exact, Integer, ListOf, Number
from mlchalk.engine.course import attempts, questions
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.table.files import read_sheet
from mlchalk.engine.data.table.formats import sheet_of
from mlchalk.engine.data.table.suggestion import suggest
from mlchalk.engine.grading.practice import WorksheetOptions
from mlchalk.engine.grading.reading import read_answer
from mlchalk.engine.output import chalk_file, math_text, own_questions, slide_text
from mlchalk.engine.output.question_text import formula_picture
from mlchalk.engine.output.session import (
    Line,
    OwnQuestion,
    QuestionText,
    Scene,
    Session,
    Snapshot,
    ViewState,
)
from mlchalk.engine.output.table_formats import table_file
from mlchalk.engine.output.typeset import typeset
from mlchalk.engine.output.worksheets import grid, marking
from mlchalk.engine.output.worksheets.variants import Worksheet
from mlchalk.engine.runs.files import read_run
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


def _mutated(rng: random.Random, text: str, splices: list[str] = _SPLICES) -> str:
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 0, 1, 1, 3, 12])
        text = (
            text[:start]
            + rng.choice(["", text[start:end] * 3, *rng.sample(splices, 4)])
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


@contextlib.contextmanager
def _as_file(name: str, data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(data)
        yield path


def _open_as_data(rng: random.Random, path: Path) -> None:
    data: Any = topics.load(rng.choice(["gda", "glm", "k-means", "trees"])).data
    sheet = read_sheet(path)
    suggest(sheet, data[1].needs)
    data[1].from_sheet(sheet, Columns())


@cache
def _array_files() -> list[tuple[str, bytes]]:
    X, y = np.arange(12.0).reshape(6, 2) ** 2, np.arange(6) % 2
    nested = {"X": sparse.csc_array(X), "y": y, "s": {"w": [1.5, 2]}, "c": np.array(["a", 1], "O")}
    writers: list[tuple[str, Callable[[Any], None]]] = [
        ("a.npy", lambda out: np.save(out, np.column_stack([X, y]))),
        ("a.npy", lambda out: np.save(out, np.rec.fromarrays([*X.T, y.astype("U1")]))),
        ("a.npz", lambda out: np.savez(out, X=X, y=y)),
        ("a.npz", lambda out: np.savez_compressed(out, X=X, y=y.astype(str))),
        ("a.npz", lambda out: sparse.save_npz(out, sparse.csr_array(X), compressed=False)),
        ("a.mat", lambda out: savemat(out, {"X": X, "y": y}, format="4")),
        ("a.mat", lambda out: savemat(out, {"X": X, "y": y}, do_compression=True)),
        ("a.mat", lambda out: savemat(out, {"X": X, "y": y})),
        ("a.mat", lambda out: savemat(out, nested)),
    ]
    files = []
    for name, write in writers:
        write(out := io.BytesIO())
        files.append((name, out.getvalue()))
    return files


def _arrays(rng: random.Random) -> None:
    name, data = rng.choice(_array_files())
    if name.endswith(".npz") and rng.random() < 0.7:  # inside, where no checksum shows the damage
        out = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as good, zipfile.ZipFile(out, "w") as bad:
            chosen = rng.choice(good.namelist())
            for member in good.namelist():
                content = good.read(member)
                bad.writestr(member, _damaged(rng, content) if member == chosen else content)
        data = out.getvalue()
    else:
        data = _damaged(rng, data)
    with _as_file(name, data) as path:
        if rng.random() < 0.3:
            read_run([path])
        else:
            _open_as_data(rng, path)


_ARFF = (
    "% A note\n@relation r\n@attribute 'a b' numeric\n@attribute c {u,'v w'}\n"
    "@attribute d real\n@attribute k {no,yes}\n@data\n"
)
_ARFF_ROWS = ("1,u,2,no\n2.5,'v w',0,yes\n3,?,1,no\n", "{0 1,3 yes}\n{1 'v w',2 4}\n{0 2},{3}\n")
_ARFF_SPLICES = [*_SPLICES, *"{}?@", "@data\n", "@attribute ", " string", " date", " relational"]


def _arff(rng: random.Random) -> None:
    text = _mutated(rng, _ARFF + rng.choice(_ARFF_ROWS), _ARFF_SPLICES)
    with _as_file("a.arff", text.encode()) as path:
        _open_as_data(rng, path)


def _tarred(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return out.getvalue().rstrip(b"\0") + bytes(1024)


def _packed(rng: random.Random) -> None:
    table, form = rng.choice(_TABLES).encode(), rng.choice(["table", "tables", "corpus"])
    if form == "table":
        name, data = "a.csv", table
    elif form == "tables":
        name, data = "a.tar", _tarred({"d/train.csv": table, f"{'é' * 60}/test.csv": table})
    else:
        folders = enumerate(["spam", "ham"] * 3)
        name, data = "a.tar", _tarred({f"{f}/{i}.txt": f"win {f}".encode() for i, f in folders})
    packers: dict[str, Callable[[bytes], bytes]] = {
        "gz": lambda data: gzip.compress(data, mtime=0),
        "bz2": bz2.compress,
        "xz": lambda data: lzma.compress(data, preset=0),
    }
    suffix = rng.choice(["gz", *packers])
    pack = packers[suffix]
    data = pack(_damaged(rng, data)) if rng.random() < 0.6 else _damaged(rng, pack(data))
    with _as_file(f"{name}.{suffix}", data) as path:
        if form == "corpus":
            CorpusKind().load(path, Columns())
        else:
            _open_as_data(rng, path)


@cache
def _class_answers() -> tuple[Worksheet, str]:
    worksheet = Worksheet(["k-means", "perceptron", "evaluation"], 1, ())
    key = grid.key(worksheet.variants([1, 2]), WorksheetOptions()).decode("utf-8-sig")
    lines = zip(("student", "s1", "s2"), key.splitlines(), strict=True)
    return worksheet, "".join(f"{student},{line}\n" for student, line in lines)


def _answers_grid(rng: random.Random) -> None:
    worksheet, text = _class_answers()
    data = _mutated(rng, text).encode(rng.choice(["utf-8", "utf-16", "cp1252"]), "replace")
    with _as_file("a.csv", data if rng.random() < 0.9 else _damaged(rng, data)) as path:
        marked = marking.mark(worksheet, grid.read_answers(path))
    table_file(marked.table(), ".csv"), marked.slips(), marked.summary()


_LATEX = (
    r"So $\frac{1}{2}\|w\|^2 + C\sum_{i=1}^n \xi_i$ costs \$5.",
    r"$$\begin{pmatrix} a & b \\ c & \hat{d} \end{pmatrix}^{-1} \left( \sqrt[3]{x} \right]$$",
    r"$\arg\max_\theta \mathbb{E}[\text{loss}] \begin{cases} 1 & x' \\ 0 \end{cases}$",
)
_LATEX_WORDS = r"""
    \\ \left( \right. \middle| \frac \sqrt[ \over \choose \limits \not \big \text{
    \color{red} \hspace{1e9em} \underbrace \overset \binom \mathbf \phantom \vec
    \begin{array}{c|} \begin{aligned} \end{matrix} \hline \boxed \tag &#xD800;
"""
_LATEX_SPLICES = [*"${}^_&'#%~ \0\\", *_LATEX_WORDS.split(), "{" * 200 + "}" * 200]


def _scene_text(rng: random.Random) -> None:
    text = _mutated(rng, rng.choice(_LATEX), _LATEX_SPLICES)
    slide_text.spoken(text).encode()
    lines = slide_text.line_inputs([Line(text)], 1)
    if rng.random() < 0.2:
        typeset("slide", {"lines": lines, "width": 300, "size": 12, "palette": LIGHT}, "png", 12)
    math_text.for_typst(text)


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
    data = _damaged(rng, _zipped_corpus()) if is_zip else _mutated(rng, _MESSAGES).encode()
    with _as_file("mail.zip" if is_zip else "mail.tsv", data) as path:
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
    _loaded_after_a_change(rng, whole, node)


@cache
def _good_lecture() -> Any:
    points = Dataset.of([(0, 0), (0, 4), (9, 0), (9, 6)])
    state = topics.load("k-means").state().changed({"points": points, "start": [(0, 0), (9, 0)]})
    snapshot, beside = Snapshot("k-means", state), Snapshot("k-means", state.changed({"k": 3}))
    lines = (Line("$x^2$"), Line(block="a/formula-1.2", waits=False))
    scenes = (
        Scene(None, "$t$", "q", answer="a", notes="n", lines=lines),
        Scene(snapshot, "t", controls=("k",), plots=("plane",), hidden_layers=("plane/a",)),
        Scene(snapshot, "t", hold_back=True, play=True, beside=beside, captions=("a", "b")),
    )
    question = OwnQuestion(snapshot, "inertia", QuestionText("Find $J$.", "Add.", "$J = 26$"))
    return json.loads(chalk_file.dumps(Session("k-means", {}, scenes, (question,))))


def _saved_lecture(rng: random.Random) -> None:
    whole = copy.deepcopy(_good_lecture())
    session = _loaded_after_a_change(rng, whole, whole[rng.choice(["scenes", "questions"])])
    for scene in session.scenes:
        slide_text.formula_problem(scene), slide_text.line_inputs(scene.lines, 1), scene.differences
    for question in session.questions:
        own_questions.as_problem(question, 1, on_paper=True)


def _loaded_after_a_change(rng: random.Random, whole: Any, node: Any) -> Session:
    """Change one value under `node`, which is a part of the saved file `whole`."""
    while True:
        key = rng.choice(list(node)) if isinstance(node, dict) else rng.randrange(len(node))
        if not (isinstance(node[key], dict | list) and node[key] and rng.random() < 0.8):
            break
        node = node[key]
    is_text = isinstance(node[key], str) and rng.random() < 0.5
    node[key] = _mutated(rng, node[key]) if is_text else rng.choice(_JSON)
    data = json.dumps(whole).encode()
    session = chalk_file.loads(data if rng.random() < 0.9 else _damaged(rng, data))
    again = chalk_file.loads(chalk_file.dumps(session))
    assert again.scenes == session.scenes
    for one, other in zip(again.questions, session.questions, strict=True):
        assert (one.snapshot.state, one.text) == (other.snapshot.state, other.text)
    return session


PARSERS: dict[str, Callable[[random.Random], None]] = {
    "number": _number,
    "answer": _answer,
    "formula": _formula,
    "course answer": _course_answer,
    "table": _table,
    "corpus": _corpus,
    "arrays": _arrays,
    "ARFF": _arff,
    "packed": _packed,
    "answers grid": _answers_grid,
    "scene text": _scene_text,
    "saved file": _saved_file,
    "saved lecture": _saved_lecture,
}


def accepts(parser: str, case: int) -> bool:
    with contextlib.suppress(InputError):
        PARSERS[parser](random.Random(case))
        return True
    return False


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
                print(f"{parser}, case {case}: {error!r:.200}")
            slowest = max(slowest, time.process_time() - began)
        faults += slowest > MAX_SECONDS
        print(
            f"{parser}: {cases:,} cases, {accepted:,} accepted, slowest {slowest:.2f} s", flush=True
        )
    sys.exit(f"{faults} faults" if faults else 0)


if __name__ == "__main__":
    main()
