import pytest

from mlchalk.engine import InputError
from mlchalk.engine.core.latex import column, tex
from mlchalk.engine.output import math_text
from mlchalk.engine.output.lesson_text import html_text
from mlchalk.engine.output.typeset import typeset_source

SOURCE = """#import "/lessons/formula.typ": math-text
#math-text(json("/given.json").text)"""


def typeset(text):
    (page,) = typeset_source(SOURCE, {"text": math_text.for_typst(text)}, "html")
    return html_text(page.decode())


@pytest.mark.parametrize(
    "text", ["From $5 to $6.", '#panic("x") *bold* @ref <label> // ` $ alone', "a $ b $ c"]
)
def test_what_is_not_a_formula_stays_text(text):
    assert typeset(text) == math_text.plain(text) == text


def test_text_inside_a_formula_and_an_escaped_dollar_stay_text():
    assert "#panic(1)" in typeset(r"$\text{#panic(1)}$")
    assert typeset(math_text.escaped("$x$")) == "$x$"


@pytest.mark.parametrize(
    ("latex", "read"),
    [
        (r"\frac{1}{2}\|w\|^2", "1/2‖w‖^2"),
        (r"\sum_{i=1}^n \alpha_i", "∑_(i=1)^nα_i"),
        (r"\arg\min_w \sqrt{w}", "argmin_w√w"),
        (tex([[1, -2.5], [3e-7, 1e-15]]), "[1−2.5;3×10^(−7)0]"),
        (column([1, 2]), "[1;2]"),
        ("5% + x", "5%+x"),
        (r"\text{5\% of a\_b, 6%}", "5%ofa_b,6%"),
        (r"\Big\|x\Big\| \bigl\{y\bigr\} \bigcup", "‖x‖{y}⋃"),
        (r"1 \text{ if $x_{1} > 0$ or $y$}", "1ifx_1>0ory"),
    ],
)
def test_a_formula_is_typeset_as_it_is_written(latex, read):
    assert "".join(typeset(f"${latex}$").split()) == read


@pytest.mark.parametrize(
    ("latex", "leaf"),
    [
        (r"\mathrm{d}", ["upright", ["name", "d"]]),
        (r"\operatorname*{arg\,max}", ["word", "argmax"]),
        (r"\mathbb{1}", ["digits", "𝟙"]),
    ],
)
def test_a_symbol_keeps_its_typeface(latex, leaf):
    assert math_text.for_typst(f"${latex}$") == [["inline", leaf]]


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\foo x", r"\\foo is not a command"),
        (r"\frac{a", "braces"),
        (r"5% \input{x}", r"\\input is not a command"),
        (r"\cancel{x}", "striking out"),
        ("x^", "missing"),
        (r"\def\a{\a\a}\a", "not supported"),
        ("x^{" * 40 + "1" + "}" * 40, "too deeply"),
    ],
)
def test_a_formula_that_cannot_be_typeset_is_refused_with_its_cause(latex, cause):
    with pytest.raises(InputError, match=cause):
        math_text.for_typst(f"${latex}$")


@pytest.mark.parametrize("read", [math_text.plain, math_text.for_typst])
def test_limits_in_the_wrong_place_is_refused(read):
    assert read(r"$\sum\limits_{i=1}^n x_i + \max\limits_j y$")
    with pytest.raises(InputError, match="limits goes between"):
        read(r"$\|w\|^2 + C\limits \xi_i$")
