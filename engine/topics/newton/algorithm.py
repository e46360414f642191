"""Newton's method and gradient descent, which minimise a function f of two variables.

x (2,) is a point, g = ∇f(x) (2,) is the gradient, and H (2, 2) is the Hessian.
For the quadratic f(x) = ½xᵀAx + bᵀx + c, the gradient is Ax + b and the Hessian is A.
A path (steps + 1, 2) has one row for each point, with the start first.
"""

from collections.abc import Callable

import numpy as np

Array = np.ndarray
Function = Callable[[Array], float]
Derivative = Callable[[Array], Array]


def determinant(H: Array) -> float:
    det: float = H[0, 0] * H[1, 1] - H[0, 1] * H[1, 0]
    return det


def inverse(H: Array) -> Array:
    """Swap the diagonal entries, negate the other two, and divide by det H."""
    adjugate = np.array([[H[1, 1], -H[0, 1]], [-H[1, 0], H[0, 0]]])
    return np.asarray(adjugate / determinant(H))


def newton(gradient: Derivative, hessian: Derivative, x: Array, steps: int) -> Array:
    """Return the path of Newton's method, x ← x − H⁻¹∇f."""
    path = [x]
    for _ in range(steps):
        x = x - inverse(hessian(x)) @ gradient(x)
        path.append(x)
    return np.array(path)


def gradient_descent(gradient: Derivative, x: Array, eta: float, steps: int) -> Array:
    """Return the path of gradient descent, x ← x − η∇f."""
    path = [x]
    for _ in range(steps):
        x = x - eta * gradient(x)
        path.append(x)
    return np.array(path)


def line_search(f: Function, x: Array, g: Array, d: Array) -> float:
    """Return the first t of 1, ½, ¼, … with f(x + td) ≤ f(x), or 0 if d is uphill."""
    t, height = (1.0 if g @ d < 0 else 0.0), f(x)
    while t > 0 and not f(x + t * d) <= height:
        t /= 2
    return t
