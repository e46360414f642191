"""Formulas as students write them, and the right ones against independent mathematics."""

import numpy as np
import pytest
from scipy.optimize import brentq, minimize, minimize_scalar
from sklearn.linear_model import Ridge
from sklearn.svm import SVC

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.course import attempts, notation, questions
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading.formulas import best_reading


def judge(name, text):
    return attempts.judge(questions.find(name)[1], text)


def cases(listing):
    """One answer a line, under the name of its question. ⏎ is a line break."""
    for line in filter(str.strip, listing.splitlines()):
        if not line.startswith(" "):
            name = line
        else:
            yield name, line.strip().replace("⏎", "\n")


RIGHT = r"""
homework-1a-w
  w* = Σᵢ αᵢ* yᵢ φ(xᵢ)
  $\mathbf{w}^* = \sum_{n=1}^{N} \alpha_n^{*} y_n \phi(\mathbf{x}_n)$
  \boldsymbol{w}^{\ast} = \sum\limits_{i=1}^n {\alpha_i y^{(i)} \varphi\left(x^{(i)}\right)}.
  \sum_i\alpha_iy_i\phi(x_i)
  sum alpha_i y_i phi(x_i)
  sum_i=1^n alpha_i y_i phi(x_i)
  sum_{i \in SV} y_i * alpha[i] * phi(X[i])
  𝐰 = ∑ᵢ 𝛼ᵢ 𝑦ᵢ 𝜙(𝐱ᵢ)
homework-1a-b
  b^* = y^{(s)} - \mathbf{w}^{*T} \phi(\mathbf{x}^{(s)})
  1/y_s - w·phi(x_s)
  (1 - y_s <w, phi(x_s)>) / y_s
  y_s - sum_j alpha_j y_j K_js
  y_s - np.dot(w, phi(x_s))
  y_s - \sum_m \alpha_m y_m \phi(x_m)^\top \phi(x_s)
homework-1b
  \max_{\alpha} \sum_n \alpha_n - \frac{1}{2} \sum_{m,n} y_m y_n \alpha_m \alpha_n k(\mathbf{x}_m, \mathbf{x}_n)
  \max_\alpha \; \sum_i \alpha_i - \tfrac12 \sum_{ij} \alpha_i \alpha_j y_i y_j K_{i,j} \quad \text{s.t.} \quad \sum_n \alpha_n y_n = 0, 0 \leq \alpha_n \leq C
  \begin{aligned} \max_\alpha & \sum_i \alpha_i - 0.5 \sum_{i,j} \alpha_i \alpha_j y_i y_j K_{ij} \\ \text{subject to } & 0 \le \alpha_i \le C, \; \forall i = 1, \dots, n \\ & \sum_i \alpha_i y_i = 0 \end{aligned}
  min_alpha 1/2 sum_i sum_j alpha_i alpha_j y_i y_j K_ij - sum_i alpha_i
  L(α) = np.sum(alpha) - 0.5 * (alpha * y) @ K @ (alpha * y)
  sum_i alpha_i - 1/2 ||w||^2 = sum_i alpha_i - 1/2 (alpha.*y)' * K * (alpha.*y)
homework-1c1
  w^T phi(z) + b > 0
  \hat{y} = \text{sign}\left(\sum_i \alpha_i y_i k(x_i, z) + b\right)
  sgn(b + sum_n alpha_n y_n K(z, x_n)) = 1
  f(z) = \langle w, \phi(z) \rangle + b \geq 0
homework-1c2
  O(p²)
  O(\binom{p}{2} + p)
  $\mathcal{O}(p^{2})$
  Θ(n p^2 + p)
  O(p(p+1)/2) = O(p^2)
homework-1c3
  O(np)
homework-1c3-kernel
  K(u, v) = (sum_j u_j v_j)^2
  (u·v)²
homework-3.4a-w
  \mathbf{w}^{t+1} = \mathbf{w}^t - \eta \left[ \sum_{i=1}^n \left( \sigma(b^t + \mathbf{w}^{t\top} \mathbf{x}_i) - y_i \right) \mathbf{x}_i + 2\lambda \mathbf{w}^t \right]
  w^{(t+1)} \leftarrow (1 - 2\eta\lambda) w^{(t)} + \eta \sum_i \{y_i - \sigma(b^{(t)} + (w^{(t)})^T x_i)\} x_i
  w_{t+1} = w_t - eta (sum_i x_i (sigma(w_t^T x_i + b_t) - y_i) + 2 lambda w_t)
  w - η(Σᵢ(σ(b + wᵗxᵢ) − yᵢ)xᵢ + 2λw)
  w -= eta * ((sigmoid(X @ w + b) - y) @ X + 2 * lam * w)
  w - eta * (X.T.dot(1 / (1 + np.exp(-(X.dot(w) + b))) - y) + 2*lambda*w)
  w - eta*(X'*(1./(1+exp(-X*w-b)) - y) + 2*lambda*w);
  w - eta (X (sigma(X^T w + b) - y) + 2 lambda w)
  w - eta (X (sigma(w^T X + b) - y)^T + 2 lambda w)
  w - eta sum_i (1/(1 + e^{-(b + sum_j w_j x_ij)}) - y_i) x_i - 2 eta lambda w
  w + eta sum_i [y_i (1 - sigma(b + w.x_i)) - (1 - y_i) sigma(b + w.x_i)] x_i - 2 eta lambda w
homework-3.4a-b
  b_new = b - eta * np.sum(sigma(X @ w + b) - y)
  b - eta * (sigma(X @ w + b) - y).sum()
homework-4
  0 ≤ ℓ < 1
  $\ell \in \left[0, 1\right)$
  1 >= l >= 0
  0 \le \ell((x, y), w) \le 1
  [0; 1[
midterm-1a
  H = - \sum_{k=1}^M \frac{\partial^2}{\partial \eta^2} a(\eta^{(k)}) x^{(k)} x^{(k)T}
  \nabla_\theta^2 \ell(\theta) = -\sum_{i=1}^m a^{\prime\prime}(\theta^\top x^{(i)}) x^{(i)} {x^{(i)}}^\top
  -sum_i ∂²/∂η² a(η_i) x_i x_iᵀ
  -sum_i (d^2/deta^2) a(eta_i) x_i x_i'
  -\sum_i \frac{\partial^2 a(\eta_i)}{\partial \eta_i^2} x_i x_i^T
  -\sum_i \frac{\partial^2 a}{\partial \eta^2} x_i x_i^t
  -X^T diag(a''(X theta)) X
  -sum_i a″(eta_i) np.outer(x_i, x_i)
midterm-1b
  a''(η) = 1
midterm-2
  \theta_{MAP} = (X^T X + \frac{\sigma^2}{\tau^2} I_n)^{-1} X^T Y
  \hat{\theta}_{\text{MAP}} = \left(\tau^2 X^\top X + \sigma^2 \mathbf{I}_{n+1}\right)^{-1} \tau^2 X^\top \vec{y}
  (XᵀX + (σ/τ)²I)⁻¹XᵀY
  np.linalg.solve(X.T @ X + sigma**2 / tau**2 * np.eye(d), X.T @ y)
  (X'*X + sigma2/tau2*eye(d)) \ (X'*y)
  X^T (X X^T + sigma^2/tau^2 I)^-1 Y
  (X^TX + I sigma^2/tau^2)^(-1)X^Ty
  (sum_i x_i x_i^T + sigma^2/tau^2 I)^-1 sum_i y_i x_i
midterm-4a
  \max_{\alpha \geq 0} \left( \sum_{i=1}^m \alpha_i - \frac{1}{2} \sum_{i=1}^m \sum_{j=1}^m \alpha_i \alpha_j x^{(i)\top} x^{(j)} \right)
  L(w, \alpha) &= \frac{1}{2} w^\top w + \sum_i \alpha_i (1 - w^\top x^{(i)}) \\ &= \sum_i \alpha_i - \frac12 \alpha^T K \alpha
  \frac{1}{2} \left(\sum_i \alpha_i x_i\right)^T \left(\sum_i \alpha_i x_i\right) + \sum_i \alpha_i \left(1 - \left(\sum_i \alpha_i x_i\right)^T x_i\right)
  W(α) = Σᵢ αᵢ − ½ Σᵢ Σⱼ αᵢ αⱼ ⟨xᵢ, xⱼ⟩ s.t. αᵢ ≥ 0 for all i
  sum_i alpha_i - 1/2 sum_i alpha_i^2 K_ii - sum_{i<j} alpha_i alpha_j K_ij
midterm-4c
  \alpha_i = \max \left\{ 0, \frac{1}{K_{i,i}} \left(1 - \sum_{j \neq i} \alpha_j K_{i,j} \right) \right\}
  alpha_i := max(alpha_i + (1 - w^T x_i) / ||x_i||^2, 0)
  \alpha_i^{new} = \max(0, \frac{1 - \sum_{j=1, j \ne i}^m \alpha_j x_j^T x_i}{x_i^T x_i})
  np.maximum(0, 1 - sum_{i≠j} α_j K[i, j]) / K[i][i]
midterm-5
  N \geq \frac{1}{2\gamma^2}(\log \frac{1}{\delta} + \log(\frac{1}{1 - e^{-2\gamma^2}}) + \log 2)
  N ≥ (-ln δ - ln(1 - e^(-2γ²)) + ln 2) / (2γ²)⏎N ≥ ln(2/δ/(1 - exp(-2γ²)))/2/γ²
  N = \left\lceil -\frac{\log(\delta(1 - e^{-2\gamma^2})/2)}{2\gamma^2} \right\rceil
midterm-5-order
  N = O\left(\frac{1}{\gamma^2} \log \frac{1}{\delta\gamma}\right)
  O((log(1/delta) + log(1/(1 - exp(-2 gamma^2)))) / gamma^2)
midterm-6d
  x_1 = 0 - A^{-1}(A0 + b) = -A^{-1}b
  -A\b
  -inv(A) @ b
  −A⁻ᵀb
midterm-6e-size
  |\mathcal{H}_n| = 2^{2^n}
  2**2**n
  4^(2^(n-1))
homework-1a-w
  \boxed{w = \sum_{i: \alpha_i > 0} \alpha_i y^i \Phi(x^i)}
  \therefore w = \sum_{1 \le i \le n} \alpha_i y_i \phi(x_i)
  sum(alpha_i * y_i * phi(x_i))
  np.sum([alpha[i] * y[i] * phi(X[i]) for i in range(n)], axis=0)
  phi(X)' * (alpha .* y)
homework-1a-b
  y(s) - w'*phi(x(s))
  b = y_s - w^T \phi(x_s) \text{ for any } s \text{ with } 0 < \alpha_s < C
homework-1b
  \mathbf{1}^T\alpha - {1 \over 2} (\alpha \odot y)^T K (\alpha \odot y)
  sum(alpha) - 0.5 * alpha.T @ (np.outer(y, y) * K) @ alpha
  \underset{\alpha}{\text{maximize}} \sum_i \alpha_i - \frac12 \sum_{ij} \alpha_i\alpha_j y_i y_j K_{ij} \text{ s.t. } \alpha_i \in [0, C], y^T \alpha = 0
  \sum_i \alpha_i - \frac12 \sum_{ij} \alpha_i \alpha_j y_i y_j K_{ij} \\ 0 \le \alpha_i \le C \text{ for } i = 1, \dots, n \\ \sum_i \alpha_i y_i = 0
homework-1c1
  w^T phi(z) > -b
  0 < w^T phi(z) + b
  y = 1 if w^T phi(z) + b > 0
homework-3.4a-w
  w^{k+1} = w^k - \eta (\sum_i (\sigma(b^k + x_i^T w^k) - y_i) x_i + 2 \lambda w^k)
  w(t+1) = w(t) - eta (X^T (sigma(X w(t) + b(t)) - y) + 2 lambda_ w(t))
  w^t = w^{t-1} - eta (X^T (sigma(X w^{t-1} + b^{t-1} \mathbf{1}) - y) + 2 lambda w^{t-1})
  w_j^{t+1} = w_j^t - \eta (\sum_i (p_i - y_i) x^{(i)}_j + 2 \lambda w_j^t)
  w <- w - eta * (X' %*% (p - y) + 2 * lambda * w)
homework-3.4a-b
  b - eta (p - y)^T 1
  b - eta * np.ones(n) @ (p - y)
homework-4
  l >= 0 and l < 1
midterm-1a
  H_{i,j} = -\sum_{k=1}^M \frac{\partial^2}{\partial \eta^2} a(\eta^{(k)}) x_i^{(k)} x_j^{(k)}
  -\sum_i \frac{d^2 a}{d\eta^2}(\eta_i) x_i x_i^T \preceq 0
  -X^T diag(a^{(2)}(eta_i)) X
midterm-1b
  \frac{\partial^2}{\partial \eta^2} a(\eta) = 1 \geq 0.
midterm-2
  np.linalg.pinv(X.T.dot(X) + sigma**2/tau**2 * np.identity(X.shape[1])).dot(X.T).dot(y)
midterm-4c
  alpha(i) = [alpha(i) + (1 - K(i,:)*alpha)/K(i,i)]_+
  \alpha_i^{t+1} = \max(0, (1 - \sum_{j < i} \alpha_j^{t+1} K_{ij} - \sum_{j=i+1}^m \alpha_j^t K_{ij})/K_{ii})
midterm-5
  log(2 / (delta (1 - exp(-2 gamma^2)))) / (2 gamma^2) \le N
midterm-6d
  x_1 = x_0 - A^{-1}(A x_0 + b) = -A^{-1} b
"""

WRONG = r"""
homework-1a-w
  w
  sum_i alpha_i y_i x_i
  sum_{i=2}^n alpha_i y_i phi(x_i)
  sum_{i=1}^{n-1} alpha_i y_i phi(x_i)
  sum_i alpha_i y_i phi(x_i)^T
  0
homework-1b
  min_alpha sum_i alpha_i - 1/2 sum_ij alpha_i alpha_j y_i y_j K_ij
  sum_i alpha_i - 1/2 sum_ij alpha_i alpha_j y_i y_j K_ij s.t. 0 <= alpha_i <= 1
  sum_i alpha_i - 1/2 sum_ij alpha_i alpha_j y_i y_j K_ij s.t. sum_i alpha_i = 0
  sum_i alpha_i - 1/2 sum_ij alpha_i alpha_j y_i y_j x_i^T x_j
  sum_i alpha_i - 1/2 ||w||^2
homework-1c1
  w^T phi(z) + b < 0
  w^T phi(z) + b >= 1
  |w^T phi(z) + b|
homework-1c2
  O(p^3)
  O(p^2 log p)
  O(2^p)
  O(-p^2)
  O(p^2) = O(p)
homework-3.4a-w
  w - eta (sigma(X w + b) - y + 2 lambda w)
  w - eta (X^T (sigma(X w + b) - y) + 2 lambda ||w||)
  w - eta (X^T (sigma(X w + b) - y) + 2.0001 lambda w)
homework-4
  l <= 1
  (0, 1]
  [-1, 1]
midterm-1a
  -sum_i a''(eta_i) x_i^T x_i
  -sum_i a''(eta_i) x_i x_i
midterm-2
  X^T Y (X^T X + sigma^2/tau^2 I)^-1
  X^T Y / (X^T X + sigma^2/tau^2 I)
  I
midterm-4c
  0
  |1 - sum_{j != i} alpha_j K_ij| / K_ii
  min(0, (1 - sum_{j != i} alpha_j K_ij) / K_ii)
midterm-5
  N <= log(2 / (delta (1 - exp(-2 gamma^2)))) / (2 gamma^2)
  log(-1)
  1/0
midterm-5-order
  O(log(1/delta) / gamma^2)
  O(log(1/delta) log(1/gamma) / gamma^2)
  O(1 / (delta gamma^2))
  O(log(1/gamma) / gamma^2)
midterm-6d
  -b/A
  -A^-1
midterm-6e-size
  (2^2)^n
  2^(n^2)
  2^n^n^n^n
homework-1b
  sum_i alpha_i - 1/2 sum_ij alpha_i alpha_j y_i y_j K_ij s.t. alpha_i >= 0
  max_{alpha <= 0} sum_i alpha_i - 1/2 sum_ij alpha_i alpha_j y_i y_j K_ij
homework-1c1
  w^T phi(z) < -b
  0 > w^T phi(z) + b
homework-1c2
  O(p) = O(p^2)
homework-3.4a-plain
  w - eta (X^T (p - y) + 2 lambda w)
homework-3.4a-w
  w^{t+1} = w^t - eta (X^T (sigma(X w^t + b^{t+1}) - y) + 2 lambda w^t)
  w_new = w_old - eta (X^T (p - y) + 2 lambda w_new)
  w^{t+1} = w^{t-1} - eta (X^T (p - y) + 2 lambda w^{t-1})
  w^{t+2} = w^t - eta (X^T (p - y) + 2 lambda w^t)
midterm-1b
  a''(eta)
midterm-2
  (X'*X + sigma^2/tau^2*I).^-1 * X'*Y
midterm-4c
  max(0, (1 - sum_{j > i} alpha_j K_ij) / K_ii)
midterm-5-order
  O(log(1/gamma)/gamma^2 + log(1/delta)/gamma)
"""


@pytest.mark.parametrize(("name", "text"), list(cases(RIGHT)))
def test_any_equivalent_form_is_right(name, text):
    assert judge(name, text).verdict == "correct"


@pytest.mark.parametrize(("name", "text"), list(cases(WRONG)))
def test_a_wrong_form_is_called_wrong_and_told_why(name, text):
    found = judge(name, text)
    assert found.verdict in ("explained", "unexplained")
    assert found.message.startswith("Not right.\n")


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [
        ("homework-1a-w", "sum_i alpha_j y_i phi(x_i)", "“j”"),
        ("homework-1a-w", "alpha_i y_i phi(x_i)", "“i”"),
        ("homework-1a-w", "sum_i beta_i y_i phi(x_i)", "beta"),
        ("homework-1a-w", r"\sum_i \alpha_i y_i \foo(x_i)", "foo"),
        ("homework-1a-b", "y_s - w^T phi(x)", "needs an index"),
        ("homework-1c2", "p^2", "big-O"),
        ("homework-3.4a-w", "w = w - eta w\nb = b - eta", "one formula"),
        ("homework-4", "between", "range like"),
        ("midterm-2", "(X^T X + lambda I)^-1 X^T Y", "lambda"),
        ("midterm-5", "1/2gamma^2 log(2 / (delta (1 - exp(-2 gamma^2))))", "brackets"),
        ("midterm-6d", "-A^-1 b, obviously", ","),
        ("homework-1a-w", "b = sum_i alpha_i y_i phi(x_i)", "does not ask for “b”"),
        ("homework-1a-w", r"\sum_i \alpha_i \hat{y}_i \phi(x_i)", "hat"),
        ("homework-3.4a-b", "w = b - eta sum(p - y)", "does not ask for “w”"),
        ("homework-3.4a-b", "∇_b L = b - eta sum(p - y)", "does not ask for"),
        ("homework-3.4a-b", "b *= b - eta sum(p - y)", "in full"),
        ("homework-3.4a-b", "b - eta ∇_b L = b - eta sum(p - y)", "derivative out"),
        ("homework-3.4a-b", "b - eta sum_{i in S} (p_i - y_i)", "set “S”"),
        ("homework-3.4a-b", "b - eta sum(p - y)  # halved", "Words"),
        ("homework-3.4a-w", "w_j = w - eta (X^T (p - y) + 2 lambda w)", "does not ask for"),
        ("midterm-1a", "-sum_i ∂²/∂η a(η_i) x_i x_i^T", "two different orders"),
        ("midterm-1b", "a'(eta) = 1", "does not ask for"),
        ("midterm-2", "(X.T @ X + sigma**2/tau**2 * I)**-1 @ X.T @ Y", "each entry"),
        ("midterm-4a", "sum(alpha) - w'w/2\nsum(alpha) - alpha' K alpha/2", "further line with ="),
        ("midterm-4c", "alpha_j = max(0, 1 - sum_{j != i} alpha_j K_ij) / K_ii", "does not ask"),
        ("midterm-5-order", "O(1/γ² log(1/γδ))", "brackets"),
        ("midterm-6d", "-A^-1 b    (12)", "equation's number"),
        ("midterm-6d", "A x = -b => x = -A^-1 b", "last arrow"),
        ("midterm-6e-vc", "|H| = 2^n", "does not ask for"),
        ("midterm-6d", "-A^-1 b > 0", "without >"),
        ("midterm-6d", "__import__('os')", "_"),
        ("midterm-6d", "(" * 50 + "b" + ")" * 50, "nested"),
        ("midterm-6d", "b+" * 400 + "b", "terms"),
        ("midterm-6d", "b" + "_a" * 500, "terms"),
        ("midterm-6d", "b" * 5000, "too long"),
        ("midterm-6d", " = ".join(["(b)"] * 30), "20 lines"),
        (
            "midterm-4a",
            "sum_i sum_j sum_k sum_l sum_m sum_n sum_p sum_q sum_r sum_s alpha_i",
            "too much work",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_what_cannot_be_read_is_refused_by_name(name, text, named):
    with pytest.raises(InputError, match=named):
        judge(name, text)


def test_a_counterexample_is_small_and_true():
    message = judge("midterm-6d", "A^-1 b").message
    A, b = (
        float(part.partition("= ")[2].replace("−", "-").rstrip("."))
        for part in message.split("\n")[1].partition(" Then")[0].split(", ")
    )
    assert (
        f"yours gives {b / A:.4g}, and the right answer gives {-b / A:.4g}".replace("-", "−")
        in message
    )


def test_shapes_that_do_not_fit_are_named():
    assert (
        "a 3 × 2 matrix cannot be multiplied by a 3 × 2 matrix"
        in judge("midterm-2", "X X Y").message
    )
    assert "a 2 × 2 matrix, and it should be a 2 × 1 column" in judge("midterm-2", "X^T X").message


def test_two_slips_in_one_formula_are_both_named():
    found = judge("homework-3.4a-w", "w - eta (X^T (sigma(X w + b) - y) / n + lambda w)")
    assert found.causes == ["half-penalty", "mean-gradient"]


def test_a_forbidden_symbol_may_be_used_on_the_way_only():
    assert (
        judge("midterm-4a", "sum_i alpha_i - w^T w / 2 = sum(alpha) - alpha' K alpha / 2").verdict
        == "correct"
    )
    assert (
        "without w"
        in judge(
            "midterm-4a", "sum(alpha) - alpha' K alpha / 2 = sum_i alpha_i - w^T w / 2"
        ).message
    )


def right(name, instance):
    formula = questions.find(name)[1].answer
    return np.squeeze(best_reading(formula, formula.right)(instance))


RNG = np.random.default_rng(3)
X, SIGNS, REALS = RNG.normal(size=(9, 3)), np.resize([1.0, -1.0], 9), RNG.normal(size=9)


def test_the_svms_formulas_agree_with_scikit_learn():
    fit, z = SVC(kernel="linear", C=2, tol=1e-10).fit(X**2, SIGNS), np.array([0.3, 1, -2])
    alpha = np.zeros(9)
    alpha[fit.support_] = np.abs(fit.dual_coef_[0])
    instance = notation.svm_instance(X, SIGNS, alpha, np.square, b=fit.intercept_[0], z=z)
    free = int(np.flatnonzero((alpha > 1e-6) & (alpha < 2 - 1e-6))[0])
    slack = np.maximum(0, 1 - SIGNS * fit.decision_function(X**2)).sum()
    assert right("homework-1a-w", instance) == pytest.approx(fit.coef_[0])
    at_free = Instance(**vars(instance) | {"indices": {"s": free}})
    assert right("homework-1a-b", at_free) == pytest.approx(fit.intercept_[0], abs=1e-5)
    assert right("homework-1b", instance) == pytest.approx(
        (fit.coef_**2).sum() / 2 + 2 * slack, 1e-5
    )
    assert right("homework-1c1", instance) == pytest.approx(fit.decision_function([z**2])[0])


def slope(function, at):
    return np.array([(function(at + h) - function(at - h)) / 2e-5 for h in 1e-5 * np.eye(len(at))])


def test_the_updates_follow_the_numerical_gradient_of_the_loss():
    y, theta = (SIGNS + 1) / 2, np.array([0.3, -0.2, 0.5, 0.1])

    def loss(at):
        p = 1 / (1 + np.exp(-X @ at[:3] - at[3]))
        return -(y * np.log(p) + (1 - y) * np.log(1 - p)).sum() + 0.7 * at[:3] @ at[:3]

    instance = notation.logistic_instance(X, y, theta[:3], theta[3], 0.05, 0.7)
    updated = [*right("homework-3.4a-w", instance), right("homework-3.4a-b", instance)]
    assert updated == pytest.approx(theta - 0.05 * slope(loss, theta))


def test_the_hessian_is_the_second_difference_of_the_log_likelihood():
    theta = np.array([0.3, -0.2, 0.5])
    second = slope(lambda at: slope(lambda t: (REALS * (X @ t) - np.exp(X @ t)).sum(), at), theta)
    assert right(
        "midterm-1a", notation.glm_instance(X, REALS, theta, [np.exp] * 3)
    ) == pytest.approx(second, abs=1e-3)


def test_the_map_estimate_is_ridge_regression():
    ridge = Ridge(alpha=0.25 / 4, fit_intercept=False).fit(X, REALS)
    assert right("midterm-2", notation.bayesian_instance(X, REALS, 0.5, 2)) == pytest.approx(
        ridge.coef_
    )


def test_the_one_class_dual_and_its_update_agree_with_a_search():
    alpha = RNG.uniform(0, 0.4, 9)
    least = minimize(lambda w: w @ w / 2 + alpha @ (1 - X @ w), np.zeros(3)).fun
    assert right("midterm-4a", notation.one_class_instance(X, alpha)) == pytest.approx(least)
    for i in range(9):

        def falling(value, i=i):
            moved = np.where(np.arange(9) == i, value, alpha)
            return ((moved @ X) ** 2).sum() / 2 - moved.sum()

        best = minimize_scalar(falling, bounds=(0, 50)).x
        assert right("midterm-4c", notation.one_class_instance(X, alpha, i=i)) == pytest.approx(
            best, abs=1e-4
        )


def test_n_is_where_the_summed_bounds_reach_delta():
    root = brentq(lambda N: (2 * np.exp(-0.02 * (N + np.arange(9000)))).sum() - 0.05, 1, 5000)
    assert right("midterm-5", Instance({"gamma": 0.1, "delta": 0.05})) == pytest.approx(root)
