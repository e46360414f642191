"""Phrases of write-ups and programs, rewritten in the few forms that the parser reads.

For example, ∂²a/∂η² becomes a″, and `sum(t for i in range(n))` becomes a Σ.
"""

import re
from operator import methodcaller

from .spelling import BOUNDARY, FRACTION, Source

GAP = rf"[ \t{BOUNDARY}]*"
BRACES = r"\{(?:[^{}]|\{[^{}]*\})*\}"
GRADIENT = "grad"  # ∇_w L and ∂L/∂w both become the name gradw, which the answer must define

_PARENTHESES = r"\((?:[^()]|\([^()]*\))*\)"
# ∂²/∂η² before a function, or ∂²a/∂η², with d for ∂ and with or without \frac.
_ORDER = r"(?:\^\{?(\d)\}?)?"
_VARIABLE = (
    rf"[∂d]{GAP}(?:η|eta)(?:_\{{?[a-z]\}}?|\^\{{?\([a-z]\)\}}?)?{GAP}(?:\^(?:\{{(\d)\}}|(\d)))?"
)
_DERIVATIVE = (
    rf"(?:{FRACTION}{GAP}\{{|\((?=[∂d][^()]*/[^()]*\){GAP}a)|(?<![A-Za-z])){GAP}[∂d]{GAP}{_ORDER}{GAP}"
    rf"(?:(a){GAP}({_PARENTHESES})?{GAP})?(?:\}}{GAP}\{{|/){GAP}{_VARIABLE}"
    rf"(?:{GAP}\}})?(?(2)({GAP}(?=\({GAP}(?:η|eta|θ|theta)))?|\)?{GAP}a)"
)
_LOSS = rf"{GAP}(?:[A-Zεℓlf]|loss|epsilon){GAP}(?:{_PARENTHESES})?{GAP}"
_WEIGHT = rf"{GAP}([wb]){GAP}"
_GRADIENTS = (
    rf"∇{GAP}(?:_\{{?{_WEIGHT}\}}?)?{_LOSS}",
    rf"{FRACTION}{GAP}\{{{GAP}[∂d]{_LOSS}\}}{GAP}\{{{GAP}[∂d]{_WEIGHT}\}}",
    rf"(?<![A-Za-z])[∂d]{_LOSS}/{GAP}[∂d]{_WEIGHT}",
    rf"\b{GRADIENT}_([wb])\b",
)
_THETA = rf"{GAP}(?:θ|theta){GAP}"
_EXAMPLE = rf"{GAP}(?:_\w|_\{{\w\}}|\^\{{?\(\w\)\}}?)?{GAP}"
_DENSITIES = {
    rf"\({_THETA}\)": "prior(θ)",
    rf"\({_THETA}\|{GAP}(?:[SD]|X{GAP},{GAP}[Yy]|[Yy](?:{GAP},{GAP}X)?){GAP}\)": "posterior(θ)",
    rf"\({GAP}([Yy]{_EXAMPLE})\|{GAP}([Xx]{_EXAMPLE})[,;]{_THETA}\)": r"likelihood(\1, \2, θ)",
}
_LOOP = re.compile(
    r"\sfor ([a-z]) in range\((\w)\)(?: if (\1 ?≠ ?[a-z]))?\s*(\]\s*(?:,\s*axis ?= ?0)?)?\)"
)
_FOR_ALL = (  # such as ", for all i = 1, …, n"
    r"(?<![_{])(?:,\s*)?(?:(?:∀|\bfor (?:all|every|each)\b|\bfor\b)\s*[ijn](?:,\s?j)?\b(?:RANGE)?"
    r"|\([ijn]RANGE\)|\b[ijn]RANGE)"
).replace("RANGE", r"\s*[=∈]\s*\{?1\s*(?:,\s*2\s*)?,?\s*(?:…|\.\.+)\s*,?\s*[nmNM]\}?")
_FOR_ALL = _FOR_ALL.replace(r"\s*", rf"[\s{BOUNDARY}]*")
_UNCHECKABLE = {
    r"=>|[⇒⟹⇔⟺]|\\(?:Rightarrow|Longrightarrow|implies|iff|Leftrightarrow)\b": (
        "Only lines that are joined by = can be checked. Give what follows the last arrow."
    ),
    r"\s\*=": "Write the update out in full, without *=.",
    r"#|&&\s*[\\{(]|\\text\b": "Words cannot be checked. Leave this remark out.",
}


def rewritten(source: Source) -> Source:
    """Raises FormulaError at a phrase that has a meaning which cannot be checked."""
    source = source.replaced(rf"^[\s{BOUNDARY}]*(?:∴|\\therefore)", "").replaced(r"%\*%", "@")
    source = source.replaced(r"\\(?:text\w*|mbox)\s*\{([\w\s,.:]*)\}", lambda m: f" {m[1]} ")
    for pattern, problem in _UNCHECKABLE.items():
        if match := re.search(pattern, source.text):
            raise source.error(problem, *match.span())
    source = _without_box(source.replaced("&", " "))
    source = source.replaced(
        rf"(?:\\operatorname\*?{GAP})?(\{{)?{GAP}(?<![A-Za-z])arg{GAP}(max|min){GAP}(?(1)\}})",
        lambda match: f" arg{match[2]}",
    )
    source = source.replaced(
        rf"\\underset{GAP}({BRACES}){GAP}\{{?{GAP}((?:arg)?(?:max|min))(?:imi[sz]e)?{GAP}\}}?",
        lambda match: f"{match[2]}_{match[1]}",
    )
    source = source.replaced(r"\{([^{}]*)\\over\b([^{}]*)\}", lambda m: f"(({m[1]})/({m[2]}))")
    source = source.replaced(
        rf"\\binom{GAP}\{{([^{{}}]*)\}}{GAP}\{{([^{{}}]*)\}}", lambda m: f" binom({m[1]}, {m[2]})"
    )
    source = source.replaced(_DERIVATIVE, lambda match: _with_primes(source, match))
    source = source.replaced(r"(?<![A-Za-z])a\^\{?\(([123])\)\}?", lambda m: "a" + "'" * int(m[1]))
    for pattern in _GRADIENTS:
        source = source.replaced(pattern, lambda match: f" {GRADIENT}{match[1] or ''} ")
    for pattern, call in _DENSITIES.items():
        source = source.replaced(
            rf"(?<![A-Za-z])[pP]{GAP}{pattern}", methodcaller("expand", f" {call}")
        )
    source = source.replaced(r"\bX\.shape\[0\]|\bsize\(X, ?1\)|\blen(?:gth)?\([Xy]\)", "n")
    source = source.replaced(r"\bX\.shape\[1\]|\bsize\(X, ?2\)", "d")
    source = source.replaced(r"\b(?:lambda_(?![\w{(])|lmbda\b|lambd\b|lamda\b)", "λ")
    source = source.replaced(r"\by_(?:hat|pred)", "yhat")
    return _with_loops_as_sums(source).replaced(_FOR_ALL, " ")


def _with_primes(source: Source, match: re.Match[str]) -> str:
    order, function, argument, braced, below, argument_follows = match.groups()
    if (order or "1") != (braced or below or "1"):
        raise source.error("This derivative has two different orders.", *match.span())
    is_bare = function and argument_follows is None
    return " a" + "'" * int(order or 1) + (argument or ("(η)" if is_bare else ""))


def _without_box(source: Source) -> Source:
    r"""What \boxed or plain braces hold may be a whole equation."""
    match = re.fullmatch(rf"[\s{BOUNDARY}]*\{{(.*=.*)\}}[\s.,{BOUNDARY}]*", source.text, re.DOTALL)
    if match and _opening(source.text, match.end(1)) == match.start(1) - 1:
        return source[match.start(1) : match.end(1)]
    return source


def _opening(text: str, closing: int) -> int:
    """The position of the bracket that the one at `closing` closes, or −1."""
    depth = 0
    for at in range(closing, -1, -1):
        depth += (text[at] in ")]}") - (text[at] in "([{")
        if depth == 0:
            return at
    return -1


def _with_loops_as_sums(source: Source) -> Source:
    while loop := _LOOP.search(source.text):
        start = _opening(source.text, loop.end() - 1)
        if start < 3 or source.text[start - 3 : start] != "sum":
            raise source.error("A loop is read only inside sum( ).", *loop.span())
        limits = f"_{{{loop[1]}{', ' + loop[3] if loop[3] else ''}}}^{{{loop[2]}}}"
        term = source[start : loop.start()]
        ending = "]))" if loop[4] else "))"
        source = (
            source[: start - 3].joined("(sum" + limits, term).joined(ending, source[loop.end() :])
        )
    return source
