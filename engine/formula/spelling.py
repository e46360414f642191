r"""One spelling for typed maths, whether it came as plain text, Unicode, LaTeX or numpy.

`normalise` rewrites `\frac{\alpha^2}{2}`, `α²/2` and `np.exp(x)` into the few signs that the parser
reads. It remembers where each character came from, so that an error can point into the original.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from mlchalk.engine.core.errors import InputError, quoted

GREEK = dict(
    zip(
        "αβγδεζηθκλμνξπρστφχψωℓΦΔΓΛΘΩ",
        "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi "  # noqa: SIM905
        "chi psi omega l Phi Delta Gamma Lambda Theta Omega".split(),
        strict=True,
    )
)
LETTERS = {name: letter for letter, name in GREEK.items() if name != "l"}
BOUNDARY = "\N{INVISIBLE SEPARATOR}"  # ends a word without counting as a space
FRACTION = "\N{FRACTION SLASH}"  # stands for \frac

_CHARACTERS = {
    **dict.fromkeys("−–—‒‐‑﹣－⁃―˗", "-"),
    **dict.fromkeys("‘’′´ʹ`", "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("×∗⋆✕", "*"),
    **dict.fromkeys("⋅∙•", "·"),
    **dict.fromkeys("÷∕⁄", "/"),
    **{"″": "''", "⟨": "⟨", "〈": "⟨", "〉": "⟩", "∥": "‖", "Σ": "∑", "Π": "∏", "⊤": "T", "ˆ": "^"},
    **{"ϕ": "φ", "ϵ": "ε", "ϑ": "θ", "µ": "μ", "ℓ": "ℓ", "⩽": "≤", "⩾": "≥", "≦": "≤", "≧": "≥"},
    **{"½": "(1/2)", "⅓": "(1/3)", "⅔": "(2/3)", "¼": "(1/4)", "¾": "(3/4)", "←": "=", "≔": "="},
    **{"⊙": ".*", "⪰": "≥", "⪯": "≤", "ŷ": f"{BOUNDARY}yhat{BOUNDARY}"},
}
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱʲᵏⁿᵐᵗˢᵖᵀᐪ", "0123456789+-()ijknmtspTT", strict=True))
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₗₙₘₛₜ", "0123456789+-=ijklnmst", strict=True))

_IGNORED_COMMANDS = (
    "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr displaystyle "
    "textstyle limits nolimits nonumber notag hline toprule midrule bottomrule bf rm it"
)
_FONT_COMMANDS = (
    "mathbf|boldsymbol|bm|pmb|vec|hat|widehat|mathrm|mathit|mathsf|mathcal|mathbb|mathscr|text"
    r"|textbf|textit|textrm|texttt|mbox|operatorname\*?|underline|boxed|mathop|substack"
)
_COMMANDS = {
    **LETTERS,
    **dict.fromkeys(_IGNORED_COMMANDS.split(), BOUNDARY),
    **dict.fromkeys(("quad", "qquad", ",", ";", ":", " ", "enspace"), " "),
    **dict.fromkeys(("frac", "dfrac", "tfrac", "cfrac"), FRACTION),
    **dict.fromkeys(("|", "Vert", "lVert", "rVert", "parallel"), "‖"),
    **dict.fromkeys(("vert", "lvert", "rvert", "mid"), "|"),
    **dict.fromkeys(("top", "intercal"), "T"),
    **dict.fromkeys(("times", "ast", "star"), "*"),
    **dict.fromkeys(("leftarrow", "gets", "coloneqq"), "="),
    **dict.fromkeys(("le", "leq", "leqslant", "preceq"), "≤"),
    **dict.fromkeys(("ge", "geq", "geqslant", "succeq"), "≥"),
    **dict.fromkeys(("odot", "circ"), ".*"),
    **dict.fromkeys(("ne", "neq"), "≠"),
    **{
        "varphi": "φ",
        "varepsilon": "ε",
        "vartheta": "θ",
        "ell": "ℓ",
        "sum": "∑",
        "prod": "∏",
        "Sigma": "∑",
    },
    **{"cdot": "·", "div": "/", "sqrt": "√", "prime": "'", "infty": "∞", "approx": "≈", "in": "∈"},
    **{"langle": "⟨", "rangle": "⟩", "partial": "∂", "nabla": "∇", "lt": "<", "gt": ">"},
    **{"{": "{", "}": "}", "lbrace": "{", "rbrace": "}", "%": "%", "!": BOUNDARY, "\\": "\n"},
    **{"lceil": "⌈", "rceil": "⌉", "forall": "∀", "dots": "…", "ldots": "…", "cdots": "…"},
    **{
        name: BOUNDARY + name + BOUNDARY
        for name in "exp log ln max min arg sin cos tanh sinh cosh".split()  # noqa: SIM905
    },
}
_Y_HAT = r"y\u0302|\\(?:wide)?hat(?:\s+y|\s*\{\s*(?:y|\\[a-z]+\s*(?:y|\{y\}))\s*\})"
_SIGNS = {"**": "^", ".^": "^", "./": "/", "!=": "≠", "~=": "≠", "<=": "≤", ">=": "≥", ":=": "="}


class FormulaError(InputError):
    """A mistake in a formula, in the characters from `start` up to `end`, counted from 0."""

    def __init__(self, problem: str, text: str, start: int, end: int) -> None:
        self.problem, self.start, self.end = problem, start, end
        before = text[max(0, start - 16) : start]
        place = quoted(f"{'…' if start > 16 else ''}{before}▸{text[start:]}", 32)
        super().__init__(f"{problem} See character {start + 1}: {place}")


@dataclass(frozen=True)
class Source:
    """Normalised `text`. Its character i came from `original[places[i]]`."""

    text: str
    places: tuple[int, ...]  # one more than there are characters, for the end
    original: str

    def replaced(self, pattern: str, by: str | Callable[[re.Match[str]], str]) -> "Source":
        """With every match of `pattern` replaced. The new text points to where the match began."""
        pieces: list[str] = []
        places: list[int] = []
        done = 0
        for match in re.finditer(pattern, self.text):
            new = by if isinstance(by, str) else by(match)
            pieces += [self.text[done : match.start()], new]
            places += [*self.places[done : match.start()], *[self.places[match.start()]] * len(new)]
            done = match.end()
        if not pieces:
            return self
        text = "".join(pieces) + self.text[done:]
        return Source(text, (*places, *self.places[done:]), self.original)

    def __getitem__(self, span: slice) -> "Source":
        start, stop, _ = span.indices(len(self.text))
        return Source(
            self.text[start:stop], self.places[start : max(start, stop) + 1], self.original
        )

    def joined(self, between: str, other: "Source") -> "Source":
        """This, then the new text `between`, then another piece of the same original."""
        places = (*self.places[:-1], *[self.places[-1]] * len(between), *other.places)
        return Source(self.text + between + other.text, places, self.original)

    def typed(self, start: int, end: int) -> str:
        """What the user typed for the characters from `start` up to `end`."""
        last = self.places[max(start, end - 1)]
        after = next((place for place in self.places[end:] if place > last), len(self.original))
        return self.original[self.places[start] : after]

    def error(self, problem: str, start: int, end: int) -> FormulaError:
        return FormulaError(problem, self.original, self.places[start], self.places[end])


def normalise(text: str) -> Source:
    source = Source(text, tuple(range(len(text) + 1)), text)
    # A hat on a parameter only decorates it, but ŷ is a prediction and y is a label.
    source = source.replaced(r"\\(?:wide)?hat\{y(_\w)\}", lambda m: "ŷ" + m[1]).replaced(
        _Y_HAT, "ŷ"
    )
    source = source.replaced(f"[{''.join(_RAISED)}]+", lambda m: _script("^", m[0], _RAISED))
    source = source.replaced(f"[{''.join(_LOWERED)}]+", lambda m: _script("_", m[0], _LOWERED))
    source = source.replaced(r"(?<![\^{\s])⊤", "^T").replaced(r"[^\x00-\x7f]", _plain_character)
    source = source.replaced(r"\r\n?", "\n").replaced(r"\$", " ").replaced(r"\{,\}", ",")
    if re.search(r"\\[^ ]", text):  # a backslash before a space is otherwise MATLAB's A \ b
        source = _without_latex(source)
    source = source.replaced(
        r"\b(?:(?:np|numpy|math|scipy|torch)\.)(?:(?:linalg|special)\.)?", BOUNDARY
    )
    return source.replaced(r"\*\*|(?<!\d)\.[\^/]|[!~<>:]=", lambda match: _SIGNS[match[0]])


def step_offset(mark: str) -> int:
    """How many steps after the present one an iteration mark is: 1 for t+1 and for new."""
    shift = re.search(r"[-+]\d", mark.replace(" ", ""))
    return int(shift[0]) if shift else int("new" in mark)


def _script(mark: str, letters: str, table: dict[str, str]) -> str:
    return mark + "{" + "".join(table[letter] for letter in letters) + "}"


def _plain_character(match: re.Match[str]) -> str:
    """Invisible characters and accents mean nothing, and a bold or italic letter is that letter."""
    character = match[0]
    if unicodedata.category(character) in ("Cf", "Mn"):
        return ""
    if character.isspace():
        return " "
    if character not in _CHARACTERS and (ord(character) > 0xFF00 or character == "ℎ"):
        character = unicodedata.normalize("NFKC", character)
    return _CHARACTERS.get(character, character)


def _without_latex(source: Source) -> Source:
    source = source.replaced(
        r"(?s)\\begin\{([bpBv]?matrix|array)\}(?:\{[lcr|]+\})?(.*?)\\end\{\1\}", _matrix
    )
    source = source.replaced(r"\\(?:begin|end|label|tag)\{[^{}]*\}(?:\{[lcr| ]+\})?", " ")
    source = source.replaced(r"\\\\(?:\[[\d.]+\w\w\])?", "\n")
    if "\\)" in source.text or "\\]" in source.text:
        source = source.replaced(r"\\[()\[\]]", " ")
    source = source.replaced(r"\\(?:left|right)\.|~", " ").replaced(r"\\not\s*=", "≠")
    source = source.replaced(r"\\([A-Za-z]+|.)", lambda match: _COMMANDS.get(match[1], match[0]))
    for _ in range(4):  # font commands may be nested
        source = source.replaced(rf"([_^]?)\\(?:{_FONT_COMMANDS})\s*\{{([^{{}}]*)\}}", _unwrapped)
    return source.replaced(rf"\\(?:{_FONT_COMMANDS})(?![A-Za-z])", BOUNDARY)


def _matrix(match: re.Match[str]) -> str:
    return (
        "["
        + match[2]
        .strip()
        .removesuffix("\\\\")
        .replace("&", ",")
        .replace("\\\\", ";")
        .replace("\n", " ")
        + "]"
    )


def _unwrapped(match: re.Match[str]) -> str:
    script, inside = match.groups()
    if script or not re.fullmatch(rf"[\w\s.:{BOUNDARY}]*", inside):
        return f"{script}{{{inside}}}"
    return BOUNDARY + inside + BOUNDARY
