"""Answers that define their own names, and derivations with argmin lines."""

import pytest

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.course import attempts, questions

MAP = "(X^T X + sigma^2/tau^2 I)^-1 X^T Y"
RIDGE = "||Y - X theta||^2 + sigma^2/tau^2 ||theta||^2"
LAGRANGIAN = "1/2 w^T w + sum_i alpha_i (1 - w^T x_i)"
DUAL = "1^T alpha - 1/2 alpha^T K alpha"
LIKELIHOOD = r"\prod_{i=1}^m p(y^{(i)} | x^{(i)}, \theta)"


def judge(name, text):
    return attempts.judge(questions.find(name)[1], text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("homework-1a-b", "w = sum_i alpha_i y_i phi(x_i), b = y_s - w^T phi(x_s)"),
        ("homework-1b", "1^T alpha - 1/2 alpha^T Q alpha where Q_ij = y_i y_j K(x_i, x_j)"),
        ("homework-1b", "sum(α) - ½ (α*y)' K (α*y), where K(u, v) = φ(u)^T φ(v)"),
        ("homework-3.4a-b", r"b - \eta \sum_i (\hat y_i - y_i) \text{ with } \hat{y}_i = p_i"),
        ("homework-3.4a-b", "b - eta sum(q - y) where q = sigma(z) and z = X w + b."),
        ("homework-3.4a-b", "b - eta sum(sigma(X w + b) - y) where sigma(z) = 1/(1 + e^-z)"),
        ("homework-3.4a-w", "e = p - y\ndw = X.T @ e + 2*lam*w\nw -= eta * dw"),
        ("homework-3.4a-w", "∇_w L = X^T (p - y) + 2λw; w ← w - η ∂L/∂w"),
        ("homework-3.4a-w", "w - eta (sum_i g_i + 2 lambda w) where g_i = (p_i - y_i) x_i"),
        ("midterm-1a", "H = -X^T D X, D_ii = a''(eta_i)"),
        ("midterm-2", r"(X^T X + \lambda I)^{-1} X^T Y \quad (\lambda = \sigma^2/\tau^2)"),
        ("midterm-2", f"theta = argmin_theta {RIDGE} = {MAP}"),
        (
            "midterm-2",
            rf"\arg\max_\theta p(\theta | X, Y) = \underset{{\theta}}{{\arg\min}} {RIDGE} = {MAP}",
        ),
        ("midterm-2", rf"\arg\max_\theta \log[({LIKELIHOOD}) p(\theta)] = {MAP}"),
        ("midterm-2", f"argmin -log p(θ) - sum_i log p(y_i | x_i; θ) = {MAP}"),
        ("midterm-2", f"argmax_θ p(Y | X, θ) p(θ) = {MAP}"),
        ("midterm-4a", f"max_{{alpha >= 0}} min_w {LAGRANGIAN} = max_alpha {DUAL}"),
        ("midterm-6d", "argmin_x 1/2 x^T A x + b^T x + c = -A^-1 b"),
    ],
)
def test_definitions_and_optima_are_read(name, text):
    assert judge(name, text).verdict == "correct"


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("homework-3.4a-b", "b - eta sum_i (p_i - y_i) where p_i = sigma(w^T x_i)", 1),
        ("midterm-2", f"argmax_theta {RIDGE} = {MAP}", 1),
        ("midterm-2", f"argmin_theta {RIDGE} + 0.001 theta^T theta = {MAP}", 1),
        ("midterm-2", f"argmin_theta 7 = {MAP}", 1),
        ("midterm-2", rf"\arg\max_\theta {LIKELIHOOD} = {MAP}", 1),
        ("midterm-2", f"argmin_theta {RIDGE} = argmin_theta ||Y - X theta||^2 = {MAP}", 2),
        ("midterm-2", f"argmin_theta {RIDGE} = (X^T X)^-1 X^T Y", 2),
        ("midterm-4a", f"max_w {LAGRANGIAN} = {DUAL}", 1),
        ("midterm-4a", f"min_w sum_i alpha_i - 1/2 w^T w = {DUAL}", 1),
    ],
)
def test_the_first_line_that_fails_is_marked(name, text, line):
    found = judge(name, text)
    assert found.verdict != "correct" and found.first_wrong_line == line


@pytest.mark.parametrize(
    ("name", "text", "without"),
    [
        ("midterm-2", f"argmin_theta {RIDGE}", "argmin"),
        ("midterm-4a", "sum(alpha) - u^T u / 2 where u = v and v = w", "w"),
    ],
)
def test_the_last_line_must_be_in_closed_form(name, text, without):
    assert f"must do without {without}." in judge(name, text).message


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("homework-1a-b", "y_s - w^T phi(x_s) where w = sum_i alpha_i phi(x_i)", "means by “w”"),
        ("homework-3.4a-b", "b - eta sum(p - y) where sigma(z) = 1/(1 + e^z)", "means by"),
        ("midterm-2", f"{MAP} where mu = 3", "does not use “mu”"),
        ("midterm-2", "u where u = v, v = u", "in terms of itself"),
        ("midterm-2", f"u where u = {MAP}, u = Y", "each name once"),
        ("midterm-2", f"min_theta {RIDGE} = {MAP}", "without min"),
        ("midterm-2", rf"\arg\max_\theta {LIKELIHOOD} p(\theta) = {MAP}", "round the product"),
    ],
)
def test_no_definition_is_passed_over(name, text, named):
    with pytest.raises(InputError, match=named):
        judge(name, text)


def test_the_preview_shows_the_argmin_and_each_definition():
    part = questions.find("midterm-2")[1]
    lines = attempts.understood(part, f"argmin_theta {RIDGE} = u where u = {MAP}")
    assert len(lines) == 3 and "argmin" in str(lines[0]) and "where" in str(lines[2])
