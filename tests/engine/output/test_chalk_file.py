import json
from dataclasses import replace
from pathlib import Path

import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.private_store import PrivateStore
from mlchalk.engine.output.session import Scene, Session, Snapshot
from mlchalk.engine.output.table_formats import plain_json

SAMPLES = Path(__file__).parents[2] / "samples" / "v1"


def kept(old, new):
    """Whether all that `old` holds is in `new`, which may have gained settings since."""
    if isinstance(old, dict):
        return all(key in new and kept(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(kept, old, new))
    return old == new


def as_version_1(data):
    """Undoes the two changes of layout, so that the rest can be compared entry by entry."""
    saved = json.loads(data)
    for snapshot in (*saved["tabs"], *(scene["snapshot"] for scene in saved["scenes"])):
        snapshot["look"] = snapshot["view"]
        for name, value in snapshot["settings"].items():
            if isinstance(value, dict):
                snapshot["settings"][name] = saved["data"][value["data"]]
    return saved | {"version": 1}


@pytest.mark.parametrize("name", sorted(path.stem for path in SAMPLES.glob("*.chalk")))
def test_a_version_1_file_opens_whole_and_gives_the_same_numbers(name):
    path = SAMPLES / f"{name}.chalk"
    session = chalk_file.read(path)
    assert kept(
        json.loads(path.read_bytes()), as_version_1(chalk_file.dumps(session, include_corpus=True))
    )
    assert_same_numbers(session, name, path)


def assert_same_numbers(session, name, path):
    values = plain_json(topics.load(name).result(session.tabs[name].state).compute_all().values())
    wanted = json.loads(path.with_suffix(".json").read_bytes())
    for key in wanted.keys() - {"data"}:
        for old, new in zip(flatten(wanted[key]), flatten(values[key]), strict=True):
            assert new == (pytest.approx(old, 1e-6, 1e-6) if isinstance(old, float) else old), key


@pytest.mark.parametrize("name", topics.CATALOGUE)
def test_a_version_2_file_opens_whole_and_gives_the_same_numbers(name):
    path = SAMPLES.with_name("v2") / f"{name}.chalk"
    session = chalk_file.read(path)
    assert kept(json.loads(path.read_bytes()), json.loads(chalk_file.dumps(session)))
    assert_same_numbers(session, name, path)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"version":1', '"version":3', "newer"),
        ('"format":"mlchalk"', '"format":"other"', "not a .chalk"),
        ('"scenes":', '"scenery":', "scenes"),
        ('"topic":"gda"', '"topic":"astrology"', "astrology"),
        ('"shared_covariance":false', '"shared_covariance":"perhaps"', "shared_covariance"),
        ('"controls":["', '"controls":["nothing","', "control"),
        ("}]}", "", "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_with_the_reason(old, new, reason):
    text = (SAMPLES / "gda.chalk").read_text("utf-8")
    assert old in text
    with pytest.raises(InputError, match=reason):
        chalk_file.loads(text.replace(old, new).encode())


@pytest.fixture
def lecture(tmp_path):
    """Forty scenes on a corpus of private messages."""
    rows = [f"{'spam' if i % 2 else 'ham'},ring zebediah on 0770090{i:04} today" for i in range(40)]
    (tmp_path / "sms.csv").write_text("\n".join(rows))
    state = (
        topics.load("logistic")
        .start()
        .changed({"corpus": CorpusKind().load(tmp_path / "sms.csv", Columns())})
    )
    scenes = (Scene(Snapshot("logistic", state.changed({"iterations": i})), "") for i in range(40))
    return Session("logistic", {"logistic": Snapshot("logistic", state)}, tuple(scenes))


def test_a_corpus_stays_on_this_computer_unless_it_is_included(lecture, tmp_path):
    here, elsewhere = PrivateStore(tmp_path / "here"), PrivateStore(tmp_path / "elsewhere")
    data = chalk_file.dumps(lecture, here)
    assert list(json.loads(data)["data"][0]) == ["withheld", "name", "columns"]
    assert b"zebediah" not in data
    assert "zebediah" in chalk_file.loads(data, here).scenes[7].snapshot.state.corpus.words
    shared = chalk_file.loads(data, elsewhere)
    assert shared.scenes[7].snapshot.state.corpus.is_missing
    assert chalk_file.dumps(shared, elsewhere) == data
    with pytest.raises(InputError, match=r"sms\.csv"):
        chalk_file.dumps(shared, elsewhere, include_corpus=True)
    included = chalk_file.dumps(lecture, here, include_corpus=True)
    assert included.count(b"zebediah") == 1
    assert "zebediah" in chalk_file.loads(included, elsewhere).tabs["logistic"].state.corpus.words


def test_a_damaged_private_copy_is_asked_for_and_then_replaced(lecture, tmp_path):
    store = PrivateStore(tmp_path)
    data = chalk_file.dumps(lecture, store)
    (copy,) = store.folder.iterdir()
    copy.write_text("{")
    assert chalk_file.loads(data, store).tabs["logistic"].state.corpus.is_missing
    chalk_file.dumps(lecture, store)
    assert not chalk_file.loads(data, store).tabs["logistic"].state.corpus.is_missing


def test_a_file_too_large_to_open_is_never_written(lecture, monkeypatch):
    monkeypatch.setattr(chalk_file, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="could not be opened again"):
        chalk_file.dumps(lecture)


def test_data_is_encoded_again_only_when_it_has_changed(monkeypatch):
    topic, encoded, dump = topics.load("gda"), [], DatasetKind.dump
    monkeypatch.setattr(
        DatasetKind, "dump", lambda kind, data: encoded.append(data) or dump(kind, data)
    )
    state = topic.start()
    first, second = (
        replace(state.points, features=state.points.features + shift) for shift in (0.317, 0.731)
    )
    for points, probe in (first, 1), (first, 2), (second, 2):
        state = state.changed({"points": points, "probe": (probe, 0)})
        saved = chalk_file.dumps(Session("gda", {"gda": Snapshot("gda", state)}))
        assert chalk_file.loads(saved).tabs["gda"].state == state
    assert encoded == [first, second]
