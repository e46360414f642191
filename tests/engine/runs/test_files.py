"""A run as MATLAB, numpy, pandas and spreadsheets save it, and files that must be refused."""

import io
import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csr_array, save_npz

from mlchalk.engine import InputError, check
from mlchalk.engine.runs import files
from mlchalk.engine.runs.files import read_run
from mlchalk.engine.topics.logistic.state import State
from mlchalk.main import main
from tests.engine.topics.logistic.programs import load, train

SETTINGS = {"eta": 0.01, "lam": 0.3, "iterations": 8}
X, Y = load(State().emails)


def variables(*bugs):
    ws, bs, losses = train(X, Y, *SETTINGS.values(), bugs)
    return {"X": X, "y": Y, "ws": ws, "bs": bs, "losses": losses}


def as_text_files(write):
    def save(folder, arrays):
        for name, array in arrays.items():
            write(folder / f"{name}.csv", array)
        return folder

    return save


def as_mat(change=dict, **options):
    def save(folder, arrays):
        savemat(folder / "run.mat", change(arrays), **options)
        return folder / "run.mat"

    return save


def as_npz(folder, arrays):
    np.savez_compressed(folder / "run.npz", **arrays, note="any text")
    return folder / "run.npz"


def as_several(folder, arrays):
    save_npz(folder / "X.npz", csr_array(arrays.pop("X")))
    np.save(folder / "ws.npy", arrays.pop("ws"))
    pd.DataFrame({"bias": arrays["bs"], "loss": arrays["losses"]}).to_csv(folder / "log.csv")
    pd.Series(arrays["y"]).to_csv(folder / "y.csv")
    return folder


def with_cells(arrays):
    cells = np.empty(len(arrays["ws"]), object)
    cells[:] = [w[:, None] for w in arrays["ws"]]
    return {"data": {"X": arrays["X"], "y": arrays["y"]}} | {
        "ws": cells,
        "bs": arrays["bs"],
        "J": arrays["losses"],
        "name": "text",
    }


SAVERS = {
    "mat": as_mat(),
    "compressed mat": as_mat(do_compression=True, oned_as="column"),
    "sparse mat": as_mat(lambda arrays: arrays | {"X": csr_array(arrays["X"])}),
    "struct and cells": as_mat(with_cells),
    "npz": as_npz,
    "several": as_several,
    "savetxt": as_text_files(np.savetxt),
    "five digits": as_text_files(lambda path, a: np.savetxt(path, a, "%.5g", ",")),
    "six decimals": as_text_files(lambda path, a: np.savetxt(path, a, "%.6f", "\t", header="Run")),
    "pandas": as_text_files(lambda path, a: pd.DataFrame(a).to_csv(path)),
    "decimal commas": as_text_files(
        lambda path, a: pd.DataFrame(a).to_csv(path, sep=";", decimal=",", encoding="utf-16")
    ),
}


@pytest.mark.parametrize("save", SAVERS.values(), ids=SAVERS)
def test_every_format_gives_the_same_verdicts(save, tmp_path):
    right = check("logistic", save(tmp_path, variables()), **SETTINGS)
    assert right.message.startswith("Correct: every stage is right."), right
    wrong = check("logistic", save(tmp_path, variables("penalty's sign")), **SETTINGS)
    assert wrong.wrong_stages == ("update",)
    assert "wrong sign" in wrong.message


def object_array():
    file = io.BytesIO()
    np.savez(file, history=np.array([np.zeros(2), 0.1], dtype=object))
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("run.mat", b"MATLAB 7.3 MAT-file" + bytes(600), r"v7.3.*'-v7'"),
        ("run.mat", b"# Created by Octave 9\n# name: w\n1\n", r"Octave's text.*'-v7'"),
        ("run.pkl", pickle.dumps({"w": 1}), "it is a pickle"),
        ("run.npz", object_array(), "“history” was saved as a pickle"),
        ("run.npz", object_array()[:90], "damaged or only partly written"),
        ("run.mat", b"MATLAB 5.0" + bytes(50), "damaged or only partly written"),
        ("run.csv", b"", "no rows of numbers"),
        ("run.csv", b"1,2\n3,oops\n", "row 2 has “oops”"),
        ("run.csv", b"1,2,3\n3,4\n5,6,7\n", "row 2 has 2 cells"),
    ],
)
def test_a_file_that_cannot_be_read_is_told_why(name, data, words, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"Cannot read {name}: .*{words}"):
        read_run([tmp_path / name])


@pytest.mark.parametrize("save", [as_npz, as_mat(do_compression=True)])
def test_the_limit_is_on_the_unpacked_size(save, tmp_path, monkeypatch):
    path = save(tmp_path, {"X": np.zeros((1000, 300))})
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    assert path.stat().st_size < 2**16
    with pytest.raises(InputError, match="limit of 1 MiB"):
        read_run([path])


def test_a_small_file_that_declares_a_huge_array_is_refused(tmp_path):
    header = io.BytesIO()
    declared = {"descr": "<f8", "fortran_order": False, "shape": (10**7, 10**7)}
    np.lib.format.write_array_header_1_0(header, declared)
    with zipfile.ZipFile(tmp_path / "run.npz", "w") as archive:
        archive.writestr("X.npy", header.getvalue())
    with pytest.raises(InputError, match="damaged"):
        read_run([tmp_path / "run.npz"])


@pytest.mark.parametrize("is_compressed", [False, True])
def test_a_workspace_with_damaged_bytes_is_read_or_refused(is_compressed, tmp_path):
    rng, file, cells = np.random.default_rng(1), io.BytesIO(), np.empty(2, object)
    cells[:] = [np.ones(3), "text"]
    inside = {"cells": cells, "S": csr_array(np.eye(3))}
    savemat(file, {"X": np.eye(2), "record": inside}, do_compression=is_compressed)
    refused = 0
    for _ in range(400):
        data = bytearray(file.getvalue())
        data[rng.integers(128, len(data))] = rng.integers(256)
        (tmp_path / "run.mat").write_bytes(data)
        try:
            read_run([tmp_path / "run.mat"])
        except InputError:
            refused += 1
    assert refused > 100


def test_the_command_line(tmp_path, capsys):
    path = str(as_npz(tmp_path, variables("mean loss")))
    words = ["check", "logistic", "--run", path, *(f"--set={k}={v}" for k, v in SETTINGS.items())]
    assert main([*words, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["verdict"], found["wrong_stages"]) == ("explained", ["loss"])
    assert found["taken"]["weights"] == "ws"
    assert main([*words, "--take", "loss=none"]) == 0
    assert "– Loss: The run has no loss" in capsys.readouterr().out
    assert main([*words[:3], str(tmp_path / "gone.npz")]) == 2
    assert "Cannot read gone.npz" in capsys.readouterr().err


def test_a_notebook_gets_a_report_in_which_names_stay_text():
    arrays = variables("half penalty")
    report = check("logistic", {"<b>$x$": arrays.pop("ws"), **arrays, "_": 1}, **SETTINGS)
    assert not report
    assert repr(report).startswith("Not right: look at the update.")
    assert "&lt;b&gt;$x$ for the weights" in report._repr_html_()


def test_a_notebook_checks_answers_too():
    ws = variables()["ws"]
    assert check("logistic", answer={"norm_w": np.linalg.norm(ws[-1])}, **SETTINGS)
    wrong = check("logistic", answer={"norm_w": ws[-1] @ ws[-1]}, **SETTINGS)
    assert (wrong.verdict, wrong.causes) == ("explained", ("squared-norm",))
    assert (
        check("midterm-6d", answer="A^-1 b").verdict
        != check("midterm-6d", answer="-A^-1 b").verdict
    )
    with pytest.raises(InputError, match="either `run` or `answer`"):
        check("logistic")
