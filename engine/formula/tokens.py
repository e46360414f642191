"""A formula's text cut into numbers, names and signs, each with its place."""

import re
from dataclasses import dataclass

from mlchalk.engine.core.errors import InputError, quoted

MAX_LENGTH = 300
GREEK = {"η": "eta", "θ": "theta", "σ": "sigma", "π": "pi"}
_SPELLINGS = {**GREEK, "ln": "log", "√": "sqrt", "**": "^", "×": "*", "÷": "/", "⋅": "·"}
_SPELLINGS |= {"−": "-", "–": "-", "⟨": "<", "⟩": ">", "ᵀ": "'", "⊤": "'", "^T": "'", ".T": "'"}
_DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "-01234567890123456789")
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<name>[A-Za-z]+|[ηθσπ√])(?:_?(?P<index>[0-9₀-₉]+)|\[(?P<bracketed>[0-9]+)\])?
    |(?P<raised>⁻?[⁰¹²³⁴-⁹]+)
    |(?P<sign>\*\*|[\^.]T|[-−–+*×/÷^·⋅@,()\[\]{}|‖<>⟨⟩'ᵀ⊤])
    |(?P<other>\S)""",
    re.VERBOSE,
)


class FormulaError(InputError):
    """A mistake in a formula, in the characters from `start` up to `end`, counted from 0."""

    def __init__(self, problem: str, text: str, start: int, end: int) -> None:
        self.start, self.end = start, end
        before = text[max(0, start - 16) : start]
        place = quoted(f"{'…' * (start > 16)}{before}▸{text[start:]}", 32)
        super().__init__(f"{problem} See character {start + 1}: {place}")


@dataclass(frozen=True)
class Token:
    kind: str  # number, name, raised (a superscript), sign, other or end
    text: str
    index: str  # the digits after a name
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise FormulaError(
            f"A formula may have {MAX_LENGTH} characters.", text, MAX_LENGTH, len(text)
        )
    found = []
    for match in _TOKEN.finditer(text):
        kind = next(k for k in ("number", "name", "raised", "sign", "other") if match[k])
        index = (match["index"] or match["bracketed"] or "").translate(_DIGITS)
        spelt = _SPELLINGS.get(match[kind], match[kind])
        if kind == "raised":
            spelt = spelt.translate(_DIGITS)
        found.append(Token(kind, spelt, index, *match.span()))
    return [*found, Token("end", "", "", len(text), len(text))]
