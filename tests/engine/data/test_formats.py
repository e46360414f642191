"""Each form of file that courses hand out gives the same examples, or a clear refusal."""

import bz2
import gzip
import io
import lzma
import pickle
import tarfile
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array, save_npz
from sklearn.datasets import dump_svmlight_file

from mlchalk.engine import solve
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data import compression, packing
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.data.table import bulk
from mlchalk.engine.data.table.formats import sheet_of
from mlchalk.engine.data.table.suggestion import suggest
from mlchalk.engine.runs.run_or_data import purpose

CLASSES = DatasetKind("classes", max_classes=20, any_features=True)
WORDS = DatasetKind("classes", max_classes=20, any_features=True, categories=True)
PLAIN = DatasetKind("plain", any_features=True)
X = np.random.default_rng(0).normal(size=(12, 4)).round(3)
Y = np.arange(12) % 3
NAMES = np.array(["ash", "elm", "oak"])[Y]
FRAME = pd.DataFrame(X, columns=list("abcd")).assign(tree=NAMES)
CSV = FRAME.to_csv(index=False).encode()


def written(save, *args, **options):
    save(file := io.BytesIO(), *args, **options)
    return file.getvalue()


def mat(**variables):
    return written(savemat, variables, do_compression=True)


def npz(*arrays, **variables):
    return written(np.savez_compressed, *arrays, **variables)


def tarred(files, mode="w:gz"):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def arff(rows):
    numbers = "@ATTRIBUTE a\tREAL\n@attribute 'b b' numeric\n@attribute c real\n@attribute d real"
    head = (
        f"% Trees\n\n@RELATION t\n{numbers}\n@attribute tree {{ash, elm, 'oak'}}\n\n@DATA\n% so\n"
    )
    return (head + "\n".join(rows)).encode()


def sparse_row(x, name):
    entries = [f"{j} {value}" for j, value in enumerate(x)] + [f"4 {name}"] * (name != "ash")
    return "{" + ", ".join(entries) + "}"


TAB = FRAME.to_csv(index=False, header=False, sep="\t")
FORMS = {
    "plain.mat": mat(X=X, y=Y[:, None]),
    "any names.mat": mat(gnd=Y + 1, fea=X, m=12),
    "columns.mat": mat(X=X.T, y=Y),
    "sparse.mat": mat(X=csc_array(X), y=Y),
    "struct.mat": mat(train={"inputs": X, "targets": Y}),
    "cells.mat": mat(meas=X, species=NAMES.astype(object)),
    "structs.mat": mat(s=np.array([*zip(*X.T, NAMES.tolist(), strict=True)], "O,O,O,O,O")),
    "version 4.mat": written(savemat, {"X": X, "y": Y}, format="4"),
    "padded.txt": written(np.savetxt, np.column_stack([X, Y]), delimiter="\t").replace(
        b"\t", b"\t\t", 2
    ),
    "one matrix.mat": mat(data=np.column_stack([X, Y])),
    "one-hot.mat": mat(x=X.T, t=np.eye(3)[Y].T),
    "vectors.mat": mat(a=X[:, 0], b=X[:, 1], label=Y, c=X[:, 2], d=X[:, 3]),
    "plain.npy": written(np.save, np.column_stack([X, Y])),
    "label first.npy": written(np.save, np.column_stack([Y, X])),
    "records.npy": written(np.save, np.rec.fromarrays([*X.T, NAMES])),
    "unnamed.npz": npz(X, NAMES),
    "images.npz": npz(images=X.reshape(12, 2, 2), labels=Y),
    "bunch.npz": npz(data=X, target=Y, feature_names=list("abcd"), target_names=NAMES[:3]),
    "sparse.npz": written(save_npz, csc_array(np.column_stack([X, Y]))),
    "dense.arff": arff(", ".join([*map(str, x), f"'{n}'"]) for x, n in zip(X, NAMES, strict=True)),
    "sparse.arff": arff(map(sparse_row, X, NAMES.tolist())),
    "orange.tab": ("a\tb\tc\td\ttree\nc\tc\tc\tc\td\n\t\t\t\tclass\n" + TAB).encode(),
    "titled.tab": ("Trees\n\na\tb\tc\td\tt\nc\tc\tc\tc\td\n\t\t\t\tclass\n" + TAB).encode(),
    "old Mac.arff": arff(map(sparse_row, X, NAMES.tolist())).replace(b"\n", b"\r"),
    "no flags.tab": ("a\tb\tc\td\ttree\nc\tc\tc\tc\tash elm oak\n\t\t\t\t\n" + TAB).encode(),
    "prefixed.csv": FRAME.assign(n=7).set_axis([*"abcd", "cD#t", "m#n"], axis=1).to_csv().encode(),
    "t.csv.gz": gzip.compress(CSV),
    "t.csv.bz2": bz2.compress(CSV),
    "t.csv.xz": lzma.compress(CSV),
    "t.mat.gz": gzip.compress(mat(X=X, y=Y)),
    "t.zip": zipped({"trees/trees.csv": CSV, "trees/trees.names": b"About"}),
    "t.tar.gz": tarred({"./trees.csv": CSV, "./._trees.csv": b"\0"}),
    "t.libsvm": written(lambda file: dump_svmlight_file(X, Y, file, query_id=Y, comment="t")),
}


@pytest.fixture
def load(tmp_path):
    def load(content, name="t.csv", kind=CLASSES, **options):
        for key, value in options.items():
            if isinstance(value, bytes):
                options[key] = tmp_path / key
                options[key].write_bytes(value)
        (tmp_path / name).write_bytes(content)
        return kind.load(tmp_path / name, Columns(**options))

    return load


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_examples(load, name):
    data = load(FORMS[name], name)
    np.testing.assert_allclose(data.X, X, rtol=1e-14)
    assert data.y.tolist() == Y.tolist()


def test_names_come_from_the_file(load):
    assert load(FORMS["dense.arff"]).feature_names == ("a", "b b", "c", "d")
    assert load(FORMS["bunch.npz"]).feature_names == tuple("abcd")


@pytest.mark.parametrize("name", ["plain.mat", "orange.tab", "t.libsvm", "cells.mat"])
def test_a_marked_label_is_no_feature_for_a_topic_without_labels(load, name):
    assert load(FORMS[name], name, PLAIN).d == 4


def test_arff_keeps_categories_that_look_like_numbers_and_takes_text(load):
    head = '@relation t\n@attribute "the note" string\n@attribute class{é,b}\n@attribute n {1,2}\n'
    rows = "".join(f"'it\\'s {i}, so',{'éb'[i % 2]},{'12?'[i % 3]}\n" for i in range(6))
    data = load(f"{head}@data\n{rows}".encode(), kind=WORDS)
    assert (data.feature_names, data.categories, data.classes) == (
        ("n",),
        (("1", "2"),),
        ("b", "é"),
    )
    assert sheet_of(f"{head}@data\n{rows}".encode(), "t").rows[1][:2] == ["it's 1, so", "b"]


@pytest.mark.parametrize(
    "names", ["Xtrain ytrain Xtest ytest", "X y Xval yval", "train_x train_y test_x test_y"]
)
def test_one_file_can_hold_the_training_and_the_test_set(load, names):
    data = load(mat(**dict(zip(names.split(), (X[:6], Y[:6], X[6:], Y[6:]), strict=True))))
    assert (data.X.tolist(), data.test.X.tolist()) == (X[:6].tolist(), X[6:].tolist())
    assert data.test.y.tolist() == Y[6:].tolist()


def test_a_test_file_can_be_in_another_form(load):
    first = written(np.savetxt, np.column_stack([Y, X]))
    for train, test in ((mat(X=X, y=Y), mat(Xtest=X, ytest=Y)), (first, mat(X=X, y=Y))):
        data = load(train, test=test)
        assert (data.test.X.tolist(), data.test.y.tolist()) == (X.tolist(), Y.tolist())
    data = load(b"1 1:2 3:4\n-1 2:5\n", test=b"-1 1:7\n1\n")
    assert data.test.X.tolist() == [[7, 0, 0], [0, 0, 0]]


def test_labels_can_be_an_array(load):
    for labels in (Y, np.eye(3)[Y], NAMES):
        data = load(written(np.save, X), label_file=written(np.save, labels))
        assert (data.d, data.y.tolist()) == (4, Y.tolist())


@pytest.mark.parametrize(
    "content",
    [
        FRAME.T.to_csv(header=False).encode(),
        FRAME.T.to_csv().encode(),
        FRAME.set_index("tree").T.to_csv().encode(),
        written(np.savetxt, np.column_stack([X, Y]).T),
        written(np.save, np.column_stack([X, Y]).T),
    ],
    ids=range(5),
)
def test_a_table_is_transposed_on_request(load, content):
    data = load(content, transposed=True)
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), Y.tolist())


def test_the_library_takes_the_other_files_too(tmp_path):
    np.savetxt(x := tmp_path / "x.dat", X.T)
    np.savetxt(y := tmp_path / "y.dat", Y)
    result = solve("gda", data=x, transpose=True, label_file=y, test=x, test_label_file=y)
    np.testing.assert_allclose(result.means[1], X[Y == 1].mean(axis=0))
    assert result.test_errors == result.training_errors
    with pytest.raises(InputError, match="no test error"):
        solve("kernels", data=x, test=x)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"MATLAB 7.3 MAT-file" + bytes(600), "v7.3.*'-v7'"),
        (pickle.dumps(X), "pickle"),
        (npz(X=X, y=NAMES.astype(object)), "pickle"),
        (mat(X=X, y=Y)[:300], "damaged"),
        (mat(X=X, y=Y[:7]), "12 × 4.*7 labels"),
        (mat(title="trees"), "no array of numbers"),
        (mat(X=csc_array((10**5, 10**4))), "limit"),
        (gzip.compress(CSV)[:-20], "damaged"),
        (tarred({"a.csv": CSV * 9, "b.csv": CSV})[:-30], "damaged"),
        (zipped({"a.csv": CSV, "b.csv": CSV}), "“a.csv”, “b.csv”"),
        (arff(["1,2,x,4,ash"]), "row 12, “c”: “x”"),
        (arff(["1,2,3,ash"]), "row 12 has 4 cells"),
        (arff(["{9 1}"]), "index 9"),
        (arff(["{0 1, 2}"]), "row 12 should be like"),
        (written(np.save, np.linspace(0, 1, 90).reshape(30, 3)), "needs classes"),
        (b"@relation t\n@attribute a blob\n@data\n1\n", "attributes"),
        (b"1 1:2\n-1 1:3\n1 1:3\n1 2:x\n", "row 4 has “2:x”"),
        (written(np.save, np.zeros((3, 2002))), "2,000 features"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_told_why(load, content, words):
    with pytest.raises(InputError, match=words):
        load(content)


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_the_limit_is_on_the_unpacked_size(load, monkeypatch, compress):
    monkeypatch.setattr(compression, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MiB"):
        load(compress(bytes(2**21)))


MANY = pd.DataFrame(np.random.default_rng(1).normal(size=(900, 3)).round(3), columns=list("abc"))
MANY = MANY.assign(ok=MANY.a > 0, tree=np.resize(["ash", "red, oak"], 900))
GAPS = MANY.assign(b=MANY.b.mask(MANY.index % 400 == 50))


@pytest.mark.parametrize(
    "text",
    [
        MANY.to_csv(),
        MANY.to_csv(index=False, header=False, lineterminator="\r\n"),
        MANY.to_csv(index=False, quoting=1),
        MANY.to_csv(index=False, lineterminator="\n").replace("\n", ",\n"),
        MANY.to_csv(index=False, sep=";", decimal=","),
        MANY.to_csv(index=False, sep=" "),
        "Trees of the park\n" + GAPS.to_csv(index=False, sep="\t") + "Source: a survey\n",
        GAPS.to_csv(index=False, na_rep="NA", lineterminator="\n\n"),
        GAPS.to_csv(index=False, na_rep="12%"),
        GAPS.to_csv(index=False, na_rep="1o"),
        GAPS.iloc[:, 1:].to_csv(index=False, na_rep="#DIV/0!"),
        GAPS.iloc[:, 1:].to_csv(index=False, na_rep="# a remark"),
        GAPS.to_csv(index=False, na_rep="1,2"),
    ],
    ids=range(13),
)
def test_reading_in_bulk_agrees_with_reading_cell_by_cell(load, monkeypatch, text):
    def outcome():
        try:
            return load(text.encode())
        except InputError as error:
            return str(error)

    expected, reads, read = outcome(), [], bulk.Bulk.read
    for name, value in (("MIN_BYTES", 0), ("_END_BYTES", 800), ("_BLOCK_CELLS", 500)):
        monkeypatch.setattr(bulk, name, value)
    monkeypatch.setattr(bulk.Bulk, "read", lambda *args: reads.append(1) or read(*args))
    assert outcome() == expected
    assert reads


@pytest.mark.parametrize(
    "change", [np.rint, lambda x: x.round(3), np.float32, lambda x: x, lambda x: x * 1e11]
)
def test_large_data_is_saved_packed_and_exactly(change):
    rng = np.random.default_rng(2)
    data = Dataset.of(change(rng.normal(size=(700, 400))), rng.choice([-1, 1], 700))
    data = data.held_out(0.4, 1).standardised()
    saved = CLASSES.dump(data)
    assert CLASSES.parse(saved) == data
    kind, places, text = saved["rows"]["blocks"][0]
    assert len(text) < 1.4 * np.dtype(kind).itemsize * 420 * 401
    for block in ([kind, places, text[:-40]], ["O", places, text]):
        with pytest.raises(InputError, match="damaged"):
            CLASSES.parse(saved | {"rows": saved["rows"] | {"blocks": [block]}})


def test_rounded_numbers_are_packed_as_small_integers():
    assert packing.packed(X, Y)["blocks"][0][:2] == ["<i2", 3]


def test_a_test_file_is_added_to_data_that_is_already_loaded(load, tmp_path):
    frame = FRAME.assign(ok=FRAME.a > 0, soil=np.resize(["clay", "sand", "peat", "sand"], 12))
    data = load(frame.to_csv(index=False).encode(), label="tree").standardised()
    frame.iloc[::-1, ::-1].to_csv(tmp_path / "test.csv")
    tested = CLASSES.with_test_file(data, tmp_path / "test.csv")
    assert (tested.test.X[::-1].tolist(), tested.test.y[::-1].tolist()) == (
        data.X.tolist(),
        Y.tolist(),
    )
    assert replace(tested, test=None, origin=data.origin) == data
    (tmp_path / "other.csv").write_text("u,v,w\n0.5,2,0\n1.5,4,1\n")
    tested = CLASSES.with_test_file(Dataset.of([[0, 0], [1, 1]], [1, -1]), tmp_path / "other.csv")
    assert (tested.test.X.tolist(), tested.test.y.tolist()) == ([[0.5, 2], [1.5, 4]], [-1, 1])


def test_a_preview_suggests_a_label_that_is_not_last():
    frame = FRAME.rename(columns={"tree": "species"}).assign(year=2007 + Y)
    assert suggest(sheet_of(frame.to_csv().encode(), "t"), CLASSES.needs) == ([1, 2, 3, 4, 6], 5)


MAIL = {f"mail/{c}/{i}.txt": f"{c} word{i}".encode() for c in ("spam", "ham") for i in range(6)}


def test_a_corpus_can_be_a_tar_or_compressed_and_have_a_test_file(load):
    kind, table = CorpusKind(), b"spam\twin cash now\nham\tsee you soon\n" * 3
    corpus = load(zipped(MAIL), kind=kind)
    assert load(tarred(MAIL), kind=kind) == load(tarred(MAIL, "w"), kind=kind) == corpus
    tested = load(tarred(MAIL), kind=kind, test=zipped({"spam/1": b"spam", "spam/2": b"ham"}))
    assert (tested.train_count, tested.test_count) == (12, 2)
    tested = load(gzip.compress(table), kind=kind, test=b"ham\tsee you\n" * 3)
    assert (tested.train_count, tested.is_spam[6:].tolist()) == (6, [False] * 3)
    assert kind.parse(kind.dump(tested)) == tested


@pytest.mark.parametrize(
    ("name", "variables", "expected"),
    [
        ("ex2", {"X": X, "y": Y}, "data"),
        ("ex2", {"X": X[:9], "y": Y[:9], "Xval": X, "yval": Y}, "data"),
        ("ex2", {"X": X, "y": Y, "theta": X[0]}, "run"),
        ("ex2", {"X": X, "y": Y, "mu0": X[0]}, "run"),
        ("my-run", {"X": X, "y": Y}, "run"),
        ("ex2", {"X": X[:5], "y": Y[:5]}, "either"),
        ("ex2", {"X": X, "y": Y, "answer": X[0]}, "either"),
    ],
)
def test_a_run_is_told_from_data(tmp_path, name, variables, expected):
    savemat(path := tmp_path / f"{name}.mat", variables)
    assert purpose([path], ("X", "y", "mu0"), lambda count: count == 5) == expected
