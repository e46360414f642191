"""Ways to damage text, bytes, archives and JSON."""

import contextlib
import io
import random
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scripts import samples

SPLICES = [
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


def mutated(rng: random.Random, text: str, splices: list[str] = SPLICES) -> str:
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 0, 1, 1, 3, 12])
        text = (
            text[:start]
            + rng.choice(["", text[start:end] * 3, *rng.sample(splices, 4)])
            + text[end:]
        )
    return text


def damaged(rng: random.Random, data: bytes) -> bytes:
    changed = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        changed[rng.randrange(len(changed))] = rng.randrange(256)
    return bytes(changed[: rng.choice([len(changed)] * 9 + [rng.randrange(len(changed))])])


def damaged_inside(rng: random.Random, archive: bytes, *, is_text: bool = False) -> bytes:
    """A zip file with one member damaged, where no checksum shows it."""
    with zipfile.ZipFile(io.BytesIO(archive)) as good:
        members = {name: good.read(name) for name in good.namelist()}
    data = members[name := rng.choice(list(members))]
    members[name] = mutated(rng, data.decode()).encode() if is_text else damaged(rng, data)
    return samples.zipped(members)


def change_one_value(rng: random.Random, node: Any) -> None:
    """Change one value somewhere under `node`, which is a list or a dictionary from JSON."""
    while True:
        key = rng.choice(list(node)) if isinstance(node, dict) else rng.randrange(len(node))
        if not (isinstance(node[key], dict | list) and node[key] and rng.random() < 0.8):
            break
        node = node[key]
    is_text = isinstance(node[key], str) and rng.random() < 0.5
    node[key] = mutated(rng, node[key]) if is_text else rng.choice(_JSON)


@contextlib.contextmanager
def as_file(name: str, data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(data)
        yield path
