"""Sheets and keys, on paper and as LaTeX."""

import re
import shutil
import subprocess

import numpy as np
import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.problems import (
    Boundary,
    Figure,
    Marks,
    Numbers,
    Part,
    Problem,
    Trace,
)
from mlchalk.engine.core.tables import Table
from mlchalk.engine.grading import practice
from mlchalk.engine.grading.blanks import NumberBlank
from mlchalk.engine.output.worksheets import content, files, grid, pdf, tex
from mlchalk.engine.output.worksheets.drawing import PALETTE, drawing
from mlchalk.engine.output.worksheets.variants import Variant, Worksheet

OPTIONS = practice.WorksheetOptions(seed=987654321, title="ML & $5 #1", date="3 March")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="reads PDFs with poppler")
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="compiles LaTeX")


def pages_of(data):
    text = subprocess.run(["pdftotext", "-", "-"], input=data, capture_output=True).stdout.decode()
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def compiled(source, folder):
    (folder / "a.tex").write_bytes(source)
    words = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    ran = subprocess.run(words, cwd=folder, capture_output=True, text=True, errors="replace")
    assert ran.returncode == 0, ran.stdout[-1500:]
    return (folder / "a.pdf").read_bytes()


def own(answer, text="A problem.", **more):
    part = Part("What is it?", answer, ("a", "b"), ("So.",))
    return practice.set_problem(topics.load("k-means"), "own", Problem({}, text, (part,), **more))


@pytest.fixture(scope="module")
def variants():
    return Worksheet(["k-means:all"], OPTIONS.seed).variants([1, 2])


@pytest.fixture(scope="module")
def every_kind():
    return Worksheet(["all:all"], 3).variants([1])


def test_variants_have_the_same_kinds_and_the_first_is_the_practice_panels():
    first, second = Worksheet(["k-means"] * 5, 8).variants([1, 2])
    kinds = [drawn.kind for drawn in first.problems]
    assert kinds == [drawn.kind for drawn in second.problems] and len(set(kinds)) == 4
    assert first.problems[0].state == practice.draw(topics.load("k-means"), 8).state
    assert first.problems[0].state not in (first.problems[4].state, second.problems[0].state)
    assert Worksheet(pdf.words(first).split(), 8).variant(2).name == second.name


def test_a_code_depends_on_the_seed_the_problems_and_their_order():
    def name(words, seed=1):
        return Worksheet([f"k-means:{word}" for word in words.split()], seed).variant(7).name

    usual = name("inertia seeding")
    assert re.fullmatch(r"7-[A-Z]\d[A-Z]\d", usual) and usual == name("inertia seeding")
    assert usual not in (name("inertia seeding", 2), name("seeding inertia"), name("inertia"))
    codes = set()
    for text in ("One release.", "The next."):
        reworded = Worksheet(["k-means"], 1)
        reworded.sources[0] = lambda _, text=text: own(Numbers(lambda _: 1.5), text)
        codes.add(reworded.variant(1).code)
    assert len(codes) == 2


def test_remembered_draws_skip_the_test_of_fairness_and_are_not_trusted(monkeypatch, tmp_path):
    def found_again():
        return Worksheet(["k-means:inertia"], 2).variant(1, made.code).problems[0].state

    first = Worksheet(["k-means:inertia"], 2)
    made = first.variant(1)
    first.remember()
    with monkeypatch.context() as patch:
        patch.setattr(NumberBlank, "is_fair", lambda _: pytest.fail("it was tested again"))
        assert found_again() == made.problems[0].state
    (record,) = tmp_path.glob("home/worksheets/*")
    for damaged in ('{"1": [500]}', '{"1": [99999]}', "[1"):
        record.write_text(damaged)
        assert found_again() == made.problems[0].state


@needs_poppler
def test_every_page_names_its_variant_and_the_sheet_holds_nothing_of_the_key(variants):
    sheet = pdf.sheet(variants, OPTIONS.changed({"paper": "letter"}))
    pages, key = pages_of(sheet), " ".join(pages_of(pdf.key(variants, OPTIONS)))
    names = [re.findall(r"Variant (\S+)", page) for page in pages]
    assert names == [[each.name] for each in variants for _ in range(len(pages) // 2)]
    assert all(words in pages[0] for words in ("ML & $5 #1", "3 March", "10 marks", "Name", "ID"))
    assert " ".join(pages).count("Answer:") == 14 and b"[0 0 612 792]" in sheet
    drawn, index = variants[1].columns["Q2b"]
    for secret in ("987654321", f"{drawn.blanks[index].right:.2f}"):
        assert secret in key and secret not in " ".join(pages)


@needs_poppler
def test_two_sided_variants_start_on_odd_pages_and_a_key_can_be_answers_alone():
    short = Worksheet(["k-means:seeding"], 1).variants([1, 2])
    pages = pages_of(pdf.sheet(short, OPTIONS.changed({"two_sided": True})))
    assert [number for number, page in enumerate(pages, 1) if "Name" in page] == [1, 3]
    (key,) = pages_of(pdf.key(short, OPTIONS.changed({"solutions": False})))
    assert short[1].name in key and "squared" not in key


@needs_poppler
def test_a_problem_that_is_taller_than_a_page_runs_on():
    given = Table("", ["row"], [[f"r{number}"] for number in range(90)])
    variants = [Variant(1, "A2B3", [own(Numbers(lambda _: 1.5), given=given)])]
    for write in (pdf.sheet, pdf.key):
        text = " ".join(pages_of(write(variants, OPTIONS)))
        assert "r89" in text and "Answer" in text


@pytest.mark.parametrize(
    ("value", "decimals", "printed"),
    [
        (-1.1e-15, 3, "0.000"),
        (np.array([[1, -2.346], [0, 4]]), 2, "((1.00, −2.35), (0.00, 4.00))"),
        (1 / 3, None, "1/3"),
        (True, None, "yes"),
    ],
)
def test_the_key_gives_the_precision_that_was_asked_for(value, decimals, printed):
    assert content.answer(own(Numbers(lambda _: value, decimals)).blanks[0]) == printed


def test_a_figure_is_to_scale_clipped_and_shows_its_answer_only_on_the_key():
    marks, trace = Marks("p", [(1, 1), (3, 2)]), Trace("", [(-50, -50), (50, 50)], is_dashed=True)
    figure = Figure("x", "y", (0, 4), (0, 3), [marks], [trace])
    blanks = own(Boundary((1, 0, -2)), figure=figure).blanks
    paths = drawing(figure, blanks).paths
    first, second = (np.mean(p.points[1:], axis=0) for p in paths[-2:])
    unit = second[1] - first[1]
    ((line,), (answer,)) = (
        [(np.array(p.points) - first) / unit + 1 for p in paths if test(p)]
        for test in (lambda p: p.is_dashed, lambda p: p.colour == PALETTE["answer"])
    )
    assert (second - first) / unit == pytest.approx([2, 1], abs=0.01)
    assert line == pytest.approx(np.array([[0, 0], [3, 3]]), abs=0.01)
    assert answer[:, 0] == pytest.approx(2, abs=0.01)
    assert PALETTE["answer"] not in [path.colour for path in drawing(figure).paths]


def test_every_kinds_key_is_typeset_and_its_grid_cell_is_judged_correct(every_kind):
    assert pdf.key(every_kind, OPTIONS).startswith(b"%PDF")
    for drawn, index in every_kind[0].columns.values():
        blank = drawn.blanks[index]
        assert blank.judge(grid.cell_for(blank)).verdict == "correct", (drawn.topic, drawn.kind)


@needs_latex
def test_every_kind_compiles_as_latex(every_kind, tmp_path):
    assert len(compiled(tex.key(every_kind, OPTIONS), tmp_path)) > 10_000


@needs_latex
@needs_poppler
def test_words_stay_words_in_latex(variants, tmp_path):
    text = r"100% of \input{absent} at café: $η ≤ \text{a \input{absent} b}$."
    drawn = own(Numbers(lambda _: 1.5), text, given=Table("", ["[a]", "$x_1$"], [["b_c", -1.5]]))
    sheet = [Variant(1, "A2B3", [drawn]), variants[1]]
    first, *others = pages_of(compiled(tex.sheet(sheet, OPTIONS), tmp_path))
    assert first.count("input{absent}") == 2 and "100%" in first and "1-A2B3" in first
    assert all(variants[1].name in page for page in others) and "examples" in others[0]
    with pytest.raises(InputError, match="cannot print “学”"):
        tex.sheet(sheet, OPTIONS.changed({"title": "学"}))


@needs_latex
def test_what_the_window_typesets_compiles_as_latex(tmp_path):
    text = (
        r"$\mathbbm{1} \mathds{1} \mathscr{L} \coloneqq a \lt b \gt \textcolor{red}{c} "
        r"\color{red} 5% \text{ if $x > 0$}$"
    )
    sheet = [Variant(1, "A2B3", [own(Numbers(lambda _: 1.5), text)])]
    assert compiled(tex.sheet(sheet, OPTIONS), tmp_path).startswith(b"%PDF")


def test_too_many_problems_and_unknown_formats_are_refused_at_once(tmp_path):
    with pytest.raises(InputError, match="limit is 3,000"):
        Worksheet(["k-means"] * 11, 1).variants(range(1, 301))
    many = OPTIONS.changed({"variants": 300})
    with pytest.raises(InputError, match="for a PDF is 1,500"):
        files.write_worksheet(Worksheet(["k-means"] * 6, 1), many, tmp_path / "a.pdf", [])
    with pytest.raises(InputError, match=r"a key is saved as \.pdf, \.csv"):
        files.formats_of(tmp_path / "a.pdf", [tmp_path / "a.xml"])
