import json
from pathlib import Path

import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.table_formats import plain_json

SAMPLES = Path(__file__).parents[2] / "samples" / "v1"


def kept(old, new):
    """Whether all that `old` holds is in `new`, which may have gained settings since."""
    if isinstance(old, dict):
        return all(key in new and kept(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(kept, old, new))
    return old == new


@pytest.mark.parametrize("name", topics.CATALOGUE)
def test_a_version_1_file_opens_whole_and_gives_the_same_numbers(name):
    path = SAMPLES / f"{name}.chalk"
    session = chalk_file.read(path)
    assert kept(json.loads(path.read_bytes()), json.loads(chalk_file.dumps(session)))
    values = plain_json(topics.load(name).result(session.tabs[name].state).compute_all().values())
    wanted = json.loads(path.with_suffix(".json").read_bytes())
    for key in wanted.keys() - {"data"}:
        for old, new in zip(flatten(wanted[key]), flatten(values[key]), strict=True):
            assert new == (pytest.approx(old, 1e-6, 1e-6) if isinstance(old, float) else old), key


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"version":1', '"version":2', "newer"),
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
