"""Good files of every form that MLChalk opens, for the monkey to use and the fuzzer to damage."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
from PIL import Image
from scipy import sparse
from scipy.io import savemat

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading.practice import WorksheetOptions
from mlchalk.engine.output.worksheets import grid
from mlchalk.engine.output.worksheets.variants import Worksheet

TABLES = (
    "a,b,c\n1.5,2,yes\n-3,4e1,no\n0,1,yes\n",
    'Title;;\n\n"x";"y";"k"\n1,5;1.200,5;A\n2,25;3;b\n',
    "+1 1:0.5 2:3\n-1 2:1\n+1 1:2\n",
    "# u v w\n1 0 1\n0 1 1\n1 1 0\n",
)
CELLS: list[tuple[object, ...]] = [
    ("a", "b", "k"),
    *((i / 2, i * i % 5, ("no", "yes")[i % 2]) for i in range(8)),
]
MESSAGES = "label\ttext\n" + "spam\twin cash now\nham\tsee you at lunch\n" * 6
_ARFF_HEADER = (
    "% A note\n@relation r\n@attribute 'a b' numeric\n@attribute c {u,'v w'}\n"
    "@attribute d real\n@attribute k {no,yes}\n@data\n"
)
ARFF = (
    _ARFF_HEADER + "1,u,2,no\n2.5,'v w',0,yes\n3,?,1,no\n",
    _ARFF_HEADER + "{0 1,3 yes}\n{1 'v w',2 4}\n{0 2},{3}\n",
)
PACKERS: dict[str, Callable[[bytes], bytes]] = {
    "gz": lambda data: gzip.compress(data, mtime=0),
    "bz2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
}


def written(write: Callable[[Any], object]) -> bytes:
    """What `write` puts in the file that it is given."""
    write(out := io.BytesIO())
    return out.getvalue()


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def tarred(files: Mapping[str, bytes]) -> bytes:
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return out.getvalue().rstrip(b"\0") + bytes(1024)


@cache
def array_files() -> list[tuple[str, bytes]]:
    """One small table in each form of numpy's and MATLAB's, with the suffix of each."""
    X, y = np.arange(12.0).reshape(6, 2) ** 2, np.arange(6) % 2
    nested = {"X": sparse.csc_array(X), "y": y, "s": {"w": [1.5, 2]}, "c": np.array(["a", 1], "O")}
    writers: list[tuple[str, Callable[[Any], None]]] = [
        (".npy", lambda out: np.save(out, np.column_stack([X, y]))),
        (".npy", lambda out: np.save(out, np.rec.fromarrays([*X.T, y.astype("U1")]))),
        (".npz", lambda out: np.savez(out, X=X, y=y)),
        (".npz", lambda out: np.savez_compressed(out, X=X, y=y.astype(str))),
        (".npz", lambda out: sparse.save_npz(out, sparse.csr_array(X), compressed=False)),
        (".mat", lambda out: savemat(out, {"X": X, "y": y}, format="4")),
        (".mat", lambda out: savemat(out, {"X": X, "y": y}, do_compression=True)),
        (".mat", lambda out: savemat(out, {"X": X, "y": y})),
        (".mat", lambda out: savemat(out, nested)),
    ]
    return [(suffix, written(write)) for suffix, write in writers]


@cache
def pictures() -> list[tuple[str, bytes]]:
    """One small picture in each format and several colour modes, with the suffix of each."""
    image = Image.fromarray(np.random.default_rng(0).integers(0, 256, (9, 12, 4), np.uint8))
    exif = Image.Exif()
    exif[0x0112] = 6  # it was taken with the camera on its side
    forms = "png:RGBA png:P png:1 jpeg:RGB jpeg:CMYK tiff:RGB tiff:LA bmp:P gif:P webp:RGBA ppm:RGB"

    def saved(form: str, mode: str) -> tuple[str, bytes]:
        source = image.convert("RGB") if form == "bmp" else image  # its palette has no opacities
        return f".{form}", written(lambda out: source.convert(mode).save(out, form, exif=exif))

    return [saved(*each.split(":")) for each in forms.split()]


@cache
def zipped_corpus() -> bytes:
    folders = enumerate(["train/spam", "train/ham", "test/spam", "test/ham"] * 2)
    messages = {f"{folder}/{index}.txt": f"win lunch {folder[-3:]}" for index, folder in folders}
    return zipped(messages | {"dic.dat": "win\nlunch\nham\n"})


def class_answers(worksheet: Worksheet) -> str:
    """A table of two students' right answers to a worksheet."""
    key = grid.key(worksheet.variants([1, 2]), WorksheetOptions()).decode("utf-8-sig")
    lines = zip(("student", "s1", "s2"), key.splitlines(), strict=True)
    return "".join(f"{student},{line}\n" for student, line in lines)


def run_arrays(topic_name: str, state: Any) -> dict[str, Array]:
    """What a program might save for this state: its data, and each output that is numbers."""
    topic = topics.load(topic_name)
    result = topic.result(state).compute_fast()
    values, in_use = result.values(), topic.data_in_use(state)
    data = getattr(state, in_use[0]) if in_use else None
    if isinstance(data, Dataset):
        values |= {"X": data.features, "y": data.target}
    elif data is not None and hasattr(data, "train_count"):
        count = data.train_count
        values |= {"X": data.matrix()[:count].toarray(), "y": data.target[:count]}
    arrays = {}
    for name, value in values.items():
        try:
            arrays[name] = np.array(value, float)
        except (TypeError, ValueError):
            continue
    return {name: array for name, array in arrays.items() if np.isfinite(array).any()}
