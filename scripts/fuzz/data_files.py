"""Cases for files of data: tables in every form, corpora and pictures."""

import random
from pathlib import Path
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.data.picture import PictureKind
from mlchalk.engine.data.source import Source
from mlchalk.engine.runs.files import read_run
from scripts import samples
from scripts.download.samples import workbook as xlsx

from .mutation import SPLICES, as_file, damaged, damaged_inside, mutated

_MERGED = ("B1:C1", "B2:C2", "D3:D6", "A1:XFD1048576", "D9:B2")
_ARFF_SPLICES = [*SPLICES, *"{}?@", "@data\n", "@attribute ", " string", " date", " relational"]


def _open_as_data(rng: random.Random, origin: Path | str, **options: Any) -> None:
    """Open it in any tab that takes data, as the preview does."""
    having_data = [topic for topic in map(topics.load, topics.CATALOGUE) if topic.data]
    topic, source = rng.choice(having_data), Source(origin)
    columns = Columns(transposed=rng.random() < 0.1, **options)
    kind = source.kind_among(list(topic.data_kinds.values()), columns)
    reading = source.read(kind, columns)
    topic.with_data(topic.start(), source.load(kind, reading and reading.sheet, columns))


def table(rng: random.Random) -> None:
    text = mutated(rng, rng.choice(samples.TABLES))
    data = text.encode(rng.choice(["utf-8", "utf-16", "cp1252"]), "replace")
    with as_file("a.csv", data if rng.random() < 0.8 else damaged(rng, data or b" ")) as path:
        header = rng.choice([None, None, True, False])
        _open_as_data(rng, path if rng.random() < 0.7 else text, header=header)


def second_file(rng: random.Random) -> None:
    """A good table, with a damaged file of test examples or of labels."""
    text, role = rng.choice(samples.TABLES), rng.choice(["test", "label_file"])
    other = mutated(rng, text if role == "test" else "k\nu\nv\nu\n")
    with as_file("a.csv", text.encode()) as path, as_file("b.csv", other.encode()) as second:
        _open_as_data(rng, path, **{role: second})


def workbook(rng: random.Random) -> None:
    """With one cell changed, or else damaged in its XML or as an archive."""
    rows = [list(row) for row in samples.CELLS]
    rng.choice(rows)[rng.randrange(3)] = rng.choice([mutated(rng, "1.5"), 1e308, -0.0, ""])
    data, way = xlsx(enumerate(rows, 2), [rng.choice(_MERGED)]), rng.random()
    if way < 0.6:
        data = damaged_inside(rng, data, is_text=True) if way < 0.45 else damaged(rng, data)
    with as_file("a.xlsx", data) as path:
        _open_as_data(rng, path)


def arrays(rng: random.Random) -> None:
    suffix, data = rng.choice(samples.array_files())
    is_inside = suffix == ".npz" and rng.random() < 0.7
    with as_file(f"a{suffix}", (damaged_inside if is_inside else damaged)(rng, data)) as path:
        if rng.random() < 0.3:
            read_run([path])
        else:
            _open_as_data(rng, path)


def arff(rng: random.Random) -> None:
    with as_file("a.arff", mutated(rng, rng.choice(samples.ARFF), _ARFF_SPLICES).encode()) as path:
        _open_as_data(rng, path)


def packed(rng: random.Random) -> None:
    table, form = rng.choice(samples.TABLES).encode(), rng.choice(["table", "tables", "corpus"])
    if form == "table":
        name, data = "a.csv", table
    elif form == "tables":
        name, data = "a.tar", samples.tarred({"d/train.csv": table, f"{'é' * 60}/test.csv": table})
    else:
        folders = enumerate(["spam", "ham"] * 3)
        name, data = (
            "a.tar",
            samples.tarred({f"{f}/{i}.txt": f"win {f}".encode() for i, f in folders}),
        )
    suffix = rng.choice(["gz", *samples.PACKERS])
    pack = samples.PACKERS[suffix]
    data = pack(damaged(rng, data)) if rng.random() < 0.6 else damaged(rng, pack(data))
    with as_file(f"{name}.{suffix}", data) as path:
        if form == "corpus":
            CorpusKind().load(path, Columns())
        else:
            _open_as_data(rng, path)


def corpus(rng: random.Random) -> None:
    is_zip = rng.random() < 0.5
    data = (
        damaged(rng, samples.zipped_corpus()) if is_zip else mutated(rng, samples.MESSAGES).encode()
    )
    with as_file("mail.zip" if is_zip else "mail.tsv", data) as path:
        CorpusKind().load(path, Columns())


def picture(rng: random.Random) -> None:
    suffix, data = rng.choice(samples.pictures())
    cut = rng.choice([40, 200, len(data)])  # most of what can go wrong is in the header
    with as_file(f"a{suffix}", damaged(rng, data[:cut]) + data[cut:]) as path:
        kind = PictureKind()
        loaded = kind.load(path, Columns())
    assert kind.parse(kind.dump(loaded)) == loaded
