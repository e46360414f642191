"""A small file of each kind that MLChalk reads."""

import bz2
import gzip
import io
import lzma
import shutil
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import sparse
from scipy.io import savemat

_ROWS = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (3, 3, 1), (4, 3, 1), (3, 5, 1)]


def workbook(rows: Iterable[tuple[int, Sequence[object]]], merged: Iterable[str] = ()) -> bytes:
    """The least that counts as an xlsx file, from numbered rows that start in column B."""

    def cell(place: str, value: object) -> str:
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def link(kind: str, target: str) -> str:
        attributes = f'Id="s" Type="{space}/{kind}" Target="{target}"'
        return f"<Relationships><Relationship {attributes}/></Relationships>"

    space = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    cells = ""
    for i, row in rows:
        places = [f"{column}{i}" for column in "BCD"]
        cells += f'<row r="{i}">{"".join(map(cell, places, row))}</row>'
    merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
    merges = merges and f"<mergeCells>{merges}</mergeCells>"
    sheets = '<sheets><sheet name="Data" r:id="s"/></sheets>'
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("_rels/.rels", link("officeDocument", "xl/workbook.xml"))
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="{space}">{sheets}</workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/s.xml"))
        archive.writestr(
            "xl/worksheets/s.xml", f"<worksheet><sheetData>{cells}</sheetData>{merges}</worksheet>"
        )
    return out.getvalue()


def tables(folder: Path) -> list[Path]:
    """Write the same six labelled points in each format."""
    rows = "".join(f"{a},{b},{y}\n" for a, b, y in _ROWS)
    csv = f"größe,länge,class\n{rows}"
    attributes = "@attribute a numeric\n@attribute b numeric\n@attribute class {0,1}"
    contents = {
        "utf-8.csv": csv.encode(),
        "utf-16.csv": csv.encode("utf-16"),
        "windows.csv": csv.encode("cp1252"),
        "a.csv.gz": gzip.compress(csv.encode()),
        "a.csv.bz2": bz2.compress(csv.encode()),
        "a.csv.xz": lzma.compress(csv.encode()),
        "a.arff": f"@relation r\n{attributes}\n@data\n{rows}".encode(),
        "a.libsvm": "".join(f"{y} 1:{a} 2:{b}\n" for a, b, y in _ROWS).encode(),
        "a.tab": f"a,b,y\nc,c,d\n,,class\n{rows}".replace(",", "\t").encode(),
        "a.xlsx": workbook(enumerate([("a", "b", "class"), *_ROWS], 1)),
    }
    folder.mkdir()
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    matrix = np.array(_ROWS, float)
    np.save(folder / "a.npy", matrix)
    np.savez_compressed(folder / "a.npz", X=matrix[:, :2], y=matrix[:, 2])
    sparse.save_npz(folder / "sparse.npz", sparse.csr_array(matrix))
    savemat(folder / "a.mat", {"X": matrix[:, :2], "y": matrix[:, 2]}, do_compression=True)
    for form in ("zip", "gztar"):
        shutil.make_archive(str(folder / "packed"), form, folder, "utf-8.csv")
    return sorted(folder.iterdir())


def pictures(folder: Path) -> list[Path]:
    folder.mkdir()
    picture = Image.fromarray(np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8))
    for suffix in ("png", "jpg", "tiff", "bmp", "gif", "webp", "ppm"):
        picture.save(folder / f"a.{suffix}")
    return sorted(folder.iterdir())


def corpus(folder: Path) -> Path:
    """A zip of messages in `spam` and `ham` folders."""
    with zipfile.ZipFile(path := folder / "emails.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for i in range(10):
            archive.writestr(f"spam/{i}.txt", f"win money now {'free ' * i}")
            archive.writestr(f"ham/{i}.txt", f"lunch at noon {'then ' * i}")
    return path
