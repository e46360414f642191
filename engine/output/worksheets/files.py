"""Writing a worksheet's files, each in the format that its suffix names."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.grading.practice import WorksheetOptions
from mlchalk.engine.output.writing import real_path, write_files

from . import grid, pdf, tex
from .moodle import moodle_xml
from .qti import qti_package
from .variants import Variant, Worksheet

MAX_IN_PDF = 1500  # problems: Typst holds about 2 MB for each


class Format(NamedTuple):
    title: str
    write: Callable[[Sequence[Variant], WorksheetOptions], bytes]


SHEETS = {
    ".pdf": Format("PDF", pdf.sheet),
    ".tex": Format("LaTeX", tex.sheet),
    ".xml": Format("Moodle XML", moodle_xml),
    ".zip": Format("QTI for Canvas", qti_package),
}
KEYS = {
    ".pdf": Format("PDF", pdf.key),
    ".csv": Format("Answer grid", grid.key),
    ".tex": Format("LaTeX", tex.key),
}


def formats_of(sheet: Path, keys: Sequence[Path]) -> dict[Path, Format]:
    """The paths must differ by more than case, which Windows and macOS ignore."""

    def find(path: Path, what: str, formats: Mapping[str, Format]) -> Format:
        if path.suffix.lower() not in formats:
            raise InputError(f"{path.name}: a {what} is saved as {', '.join(formats)}.")
        return formats[path.suffix.lower()]

    if len({str(real_path(path)).casefold() for path in (sheet, *keys)}) <= len(keys):
        raise InputError("The sheet and each key must be different files.")
    return {sheet: find(sheet, "sheet", SHEETS)} | {key: find(key, "key", KEYS) for key in keys}


def write_worksheet(
    worksheet: Worksheet, options: WorksheetOptions, sheet: Path, keys: Sequence[Path]
) -> None:
    """Write all the files, or none."""
    formats = formats_of(sheet, keys)
    count = options.variants * len(worksheet.sources)
    if count > MAX_IN_PDF and any(path.suffix.lower() == ".pdf" for path in formats):
        raise InputError(f"That is {count:,} problems: the limit for a PDF is {MAX_IN_PDF:,}.")
    variants = worksheet.variants(range(1, options.variants + 1))
    write_files({path: each.write(variants, options) for path, each in formats.items()})
    worksheet.remember()
