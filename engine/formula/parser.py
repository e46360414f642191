"""The grammar of typed maths. It builds a tree of `Node`s, and nothing is ever run as code.

    sum      product (+ or − product)…
    product  signed (*, /, · or @ signed, or a power alongside, as in 2 x y)…    from left to right
    signed   − signed, or power                                    so −a^2 is −(a^2)
    power    atom, then any subscripts, powers and transposes      so a^b^c is a^(b^c)
    atom     number, name, function(…), Σ product, (sum, …), |sum|, ‖sum‖, <sum, sum>, fraction

A node's `op` is `number`, `name`, one of the signs above, `beside` for factors side by side, `neg`,
`transpose`, `percent`, `abs`, `norm`, `list`, `call` and `index` (with the function or the indices
in `name`), `step` for an iteration mark (its `number` is 1 in wᵗ⁺¹), `ones` for the
1 of 1ᵀα, or `sum`.

Three modules give the tree a meaning: `arithmetic` for numbers, `functions` for kernels and
log-partition functions, and `evaluation` for the formulas that answer the course's questions.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction

from mlchalk.engine.core.errors import quoted

from .spelling import BOUNDARY, FRACTION, GREEK, FormulaError, Source, step_offset
from .tree import Node

MAX_NESTING = 30
MAX_DEPTH = 160  # of the tree, which grows by one with each term of a sum or product

UNSPACED = -1  # as `denominator_factors`: all that follow with no space between

_SPACE = re.compile(rf"[\s{BOUNDARY}]*")
_NUMBER = re.compile(
    r"([0-9]+\.[0-9]+|[0-9]+(?:\.(?![*A-Za-df-z]))?|\.[0-9]+)"
    r"(?:(?:[eE]| [eE](?=[-+]))([-+]?[0-9]+))?"
)
_WORD = re.compile(rf"[A-Za-z]+|[{''.join(GREEK)}√∑∏∞]")
# The digit of a symbol such as x0 or W2, in its other spellings: x_0, x_{0}, W^{(2)} and W^[2].
_NUMBER_LABEL = re.compile(
    rf"{BOUNDARY}?(?:_?\d(?!\d)|_\{{\d\}}|\^[(\[]\d[)\]]|\^\{{[(\[]\d[)\]]\}})"
)
_MARKS = re.compile(r"\*|T|'|\(?t(?: ?[-+] ?1)?\)?(?![a-z])|\(([a-z])\)|old|new")
_LABELS = ("MAP", "map", "opt", "old", "new")  # subscripts that are not indices
_MATLAB_INDEX = re.compile(r"\(([ijs])(?:, ?(?:([ijs])|:))?\)")
_STEP = r"[tk] ?[-+] ?1"
_LIMIT_SPELLINGS = {
    r"(?:([a-z])[:|,] ?)?(?:α|alpha)_([a-z])[>≠]0": r"\2∈S",
    r" in (?=S)": "∈",
    r"1≤([a-z](?:, ?[a-z])?)≤[nmNM]": r"\1",
    r"([a-z])=([a-z]) ?\+ ?1": r"\1>\2",
    r"=1, ?(?:…|\.\.+), ?[nmNM]": "=1",
}
_CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖", "<": ">", "⟨": "⟩", "⌈": "⌉"}
_SPELLINGS = {"ln": "log", "√": "sqrt", "∑": "sum", "∞": "inf", "Inf": "inf", "infinity": "inf"}
_SPELLINGS |= {"maximum": "max", "minimum": "min", "lam": "lambda", "NaN": "nan", "infinite": "inf"}
_SPELLINGS |= {"∏": "prod", "identity": "eye", "matmul": "dot", "power": "pow", "ReLU": "relu"}
_UNBRACKETED = {"log", "exp", "sqrt", "sin", "cos", "tanh", "sinh", "cosh", "log2", "log10"}
_RELATIONS = "=≠<>≤≥∈"


@dataclass(frozen=True)
class Vocabulary:
    """The names that a formula may use, in Latin letters: `eta` may be typed as η too."""

    symbols: Collection[str] = ()
    functions: Collection[str] = ()
    matrices: Collection[str] = ()  # symbols that may take two indices, as in K_ij
    indexed: Collection[str] = ()  # symbols that take an index, which may be written x^i or x(i)
    stepped: Collection[str] = ()  # symbols that take an iteration mark, as in w^k or w(t)
    advice: str = ""  # for a name that is not known, in place of a list of all that are


def parse(source: Source, vocabulary: Vocabulary, *, denominator_factors: int = 0) -> Node:
    """The tree of one expression, or a FormulaError that points to the mistake.

    `a/b c` is (a/b)c, unless the denominator may take up to `denominator_factors` further factors.
    """
    parser = _Parser(source, vocabulary, denominator_factors=denominator_factors)
    tree = parser.sum()
    if parser.peek():
        raise parser.unexpected("one of + − * / ^")
    return tree


def parse_list(
    source: Source, vocabulary: Vocabulary, *, spaces_separate: bool, denominator_factors: int = 0
) -> list[Node]:
    """Expressions between commas, semicolons and spaces.

    If `spaces_separate`, a space before a factor starts a new entry, and so does one before a sign
    that touches its number: `2 -4` has two entries, as in MATLAB. Otherwise a space means nothing.
    """
    parser = _Parser(source, vocabulary, True, spaces_separate, denominator_factors)
    return parser.entries("")


class _Parser:
    def __init__(
        self,
        source: Source,
        vocabulary: Vocabulary,
        is_list: bool = False,
        spaces_separate: bool = False,
        denominator_factors: int = 0,
    ) -> None:
        self.source, self.text, self.vocabulary = source, source.text, vocabulary
        self.is_list, self.spaces_separate = is_list, spaces_separate
        self.denominator_factors = denominator_factors
        self.at = 0  # the position just after what has been read
        self.closing: list[str] = []
        self.nesting = 0

    # Reading characters.

    @property
    def next_at(self) -> int:
        space = _SPACE.match(self.text, self.at)
        return space.end() if space else self.at

    @property
    def is_after_space(self) -> bool:
        return bool(self.text[self.at : self.next_at].strip(BOUNDARY))

    def peek(self) -> str:
        return self.text[self.next_at : self.next_at + 1]

    def take(self, *signs: str) -> str:
        start = self.next_at
        for sign in signs:
            if self.text.startswith(sign, start):
                self.at = start + len(sign)
                return sign
        return ""

    def take_match(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        match = re.compile(pattern).match(self.text, self.next_at)
        if match:
            self.at = match.end()
        return match

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise self.unexpected(f"a closing {sign}")

    def unexpected(self, wanted: str) -> FormulaError:
        start = self.next_at
        if start == len(self.text):
            return self.source.error(f"The formula stops where {wanted} should come.", start, start)
        found = re.compile(r"\\?[A-Za-z]+|[0-9.]+|.", re.DOTALL).match(self.text, start)
        end = found.end() if found else start
        typed = quoted(self.source.typed(start, end))
        return self.source.error(f"The formula has {typed} where {wanted} should come.", start, end)

    def node(self, op: str, start: int, *args: Node, name: str = "") -> Node:
        depth = 1 + max((arg.depth for arg in args), default=0)
        if depth > MAX_DEPTH:
            raise self.source.error(f"A formula may have {MAX_DEPTH} terms in a row.", start, start)
        return Node(op, args, name, span=(start, max(start, self.at)), depth=depth)

    # The grammar.

    def entries(self, closing: str) -> list[Node]:
        found = [self.sum()]
        while True:
            is_separated = bool(self.take_match("[,;]+"))
            if self.peek() == closing or not self.peek():
                return found
            is_adjacent = self.spaces_separate and (
                self.is_after_space or self.text[self.at - 1] in ")]}"
            )
            if not (is_separated or is_adjacent):
                raise self.unexpected(f"a closing {closing}" if closing else "one of + − * / ^")
            found.append(self.sum())

    def sum(self) -> Node:
        tree = self.product()
        while self.peek() in ("+", "-"):
            start = self.next_at
            touches_number = not self.text[start + 1 : start + 2].isspace()
            if self.spaces_separate and self.is_after_space and touches_number:
                break
            tree = self.node(self.take("+", "-"), start, tree, self.product())
        return tree

    def product(self) -> Node:
        tree = self.signed()
        while True:
            start = self.next_at
            if sign := self.take(".*", "*", "·", "@"):
                tree = self.node(sign, start, tree, self.signed())
            elif self.take("/"):
                tree = self.node("/", start, tree, self.denominator(), name="slash")
            elif self.symbol_follows("."):
                tree = self.node("·", start, tree, self.signed())
            elif self.symbol_follows("\\"):  # MATLAB's A\b
                inverse = self.node("call", start, tree, name="inv")
                tree = self.node("beside", start, inverse, self.signed())
            elif self.factor_follows():
                follows_slash = tree.op == "/" and tree.name == "slash"
                name = "after a slash" if follows_slash else ""
                tree = self.node("beside", start, tree, self.factor_after(tree), name=name)
            else:
                return tree

    def factor_after(self, tree: Node) -> Node:
        """The next factor. In αᵀ1 it is a column of ones."""
        start, last = self.next_at, tree.args[-1] if tree.op == "beside" else tree
        if (
            last.op == "transpose"
            and self.vocabulary.indexed
            and self.take_match(r"1(?!\s*[\w./^])")
        ):
            return self.node("ones", start)
        return self.power()

    def denominator(self) -> Node:
        tree = self.signed()
        is_unspaced = self.denominator_factors == UNSPACED
        while is_unspaced and not self.is_after_space and self.factor_follows():
            tree = self.node("beside", self.next_at, tree, self.power())
        for _ in range(self.denominator_factors):
            if self.factor_follows():
                tree = self.node("beside", self.next_at, tree, self.power())
        return tree

    def symbol_follows(self, sign: str) -> bool:
        """Take `sign`, but only if a known name or a bracket comes straight after it."""
        match = re.compile(rf"{re.escape(sign)}\s*(\(|{_WORD.pattern})").match(
            self.text, self.next_at
        )
        if match is None or not self.vocabulary.symbols:
            return False
        return (match[1] == "(" or self.is_known(match[1])) and bool(self.take(sign))

    def factor_follows(self) -> bool:
        character, is_spaced = self.peek(), self.is_after_space
        if not character or (is_spaced and self.spaces_separate):
            return False
        if _NUMBER.match(self.text, self.next_at):
            return not self.is_list and self.text[self.at - 1] not in "0123456789."
        if self.is_list and character in "([{" and self.text[self.at - 1] in ")]}":
            return not self.spaces_separate
        opens = character in _CLOSING and [character] != self.closing[-1:]
        return opens or character == FRACTION or bool(_WORD.match(character))

    def signed(self) -> Node:
        start = self.next_at
        if sign := self.take("-", "+"):
            self.enter()
            tree = self.signed()
            self.nesting -= 1
            return self.node("neg", start, tree) if sign == "-" else tree
        return self.power()

    def enter(self) -> None:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            at = self.next_at
            raise self.source.error(f"A formula may be nested {MAX_NESTING} deep.", at, at)

    def power(self) -> Node:
        self.enter()
        tree = self.atom()
        while (longer := self.suffixed(tree)) is not None:
            tree = longer
        self.nesting -= 1
        return tree

    def suffixed(self, tree: Node) -> Node | None:
        """`tree` with the subscript, superscript or method that follows it, if one does."""
        start = self.next_at
        if self.vocabulary.indexed and self.take_match(r"[_^](?:\{\+\}|\+(?![\w(]))"):
            return self.node("call", start, tree, name="relu")
        if self.take("_"):
            return self.subscripted(tree, start)
        if self.take("^"):
            return self.superscripted(tree, start)
        if self.take("%"):
            return self.node("percent", start, tree)
        if self.take("'", ".'") or self.take_match(r"\.T\b"):
            return self.node("transpose", start, tree)
        if tree.op == "name" and self.take_match(r"\*(?=[_^)]|\s*$)"):  # a star for "optimal"
            return tree
        if self.take_match(r"\.sum\(\)"):
            return self.node("call", start, tree, name="sum")
        if self.take_match(r"\.dot\("):
            return self.node("@", start, tree, self.enclosed("(", start))
        if tree.op == "name" and not self.is_after_space:
            if tree.name in self.vocabulary.stepped and (
                mark := self.take_match(rf"\((?:t|{_STEP})\)")
            ):
                return self.stepped(tree, mark[0], start)
            if tree.name in self.vocabulary.indexed and (match := self.take_match(_MATLAB_INDEX)):
                entry = self.indexed(tree, list(filter(None, match.groups())))
                return self.node("transpose", start, entry) if ":" in match[0] else entry
            brackets = r"\[\s*([a-z]|\d+)\s*(?:(?:,|\]\[)\s*([a-z:]|\d+)\s*)?\]"
            digits = r"([1-9]\d*)" if tree.name in self.vocabulary.matrices else r"(\d+)"  # A0 is 0
            match = self.take_match(brackets)
            if not match and (self.at == self.next_at or not self.vocabulary.indexed):
                match = self.take_match(rf"{digits}(?![.\d])")
            if match:
                indices = [index for index in match.groups() if index and index != ":"]
                return self.indexed(tree, indices)
        return None

    def stepped(self, tree: Node, mark: str, start: int) -> Node:
        step = self.node("step", start, tree, name="t" if mark == "t" else "")
        return replace(step, number=Fraction(step_offset(mark)))

    def indexed(self, tree: Node, indices: list[str], is_subscript: bool = False) -> Node:
        """The subscript belongs to the name, so x^T_i is (x_i)^T."""
        if tree.op in ("^", "transpose", "step"):
            return replace(
                tree, args=(self.indexed(tree.args[0], indices, is_subscript), *tree.args[1:])
            )
        if tree.op == "index" and is_subscript:  # x^(i)_j is x_j^(i)
            inner = self.indexed(tree.args[0], indices)
            return self.node("index", tree.span[0], inner, name=tree.name)
        return self.node("index", tree.span[0], tree, name=",".join(indices))

    def subscripted(self, tree: Node, start: int) -> Node:
        script = self.script_text(2 if tree.name in self.vocabulary.matrices else 1)
        if tree.op in ("norm", "abs") and script in ("1", "2"):
            inner = tree.args[0] if tree.args[0].op == "abs" else tree
            return replace(tree, op="norm", args=inner.args, name=script.strip("2"))
        is_sized = tree.name == "I" or (tree.op == "number" and tree.literal in ("0", "1"))
        if script in ("old", "new") or re.fullmatch(_STEP, script):
            return self.stepped(tree, script, start)
        if is_sized or script in _LABELS:
            return tree
        indices = re.findall(r"[a-z]|\d+", script)
        if not indices or not re.fullmatch(r"[a-z\d,\s]+", script):
            problem = f"The subscript {quoted(script)} is not an index such as i or j."
            raise self.source.error(problem, start, self.at)
        return self.indexed(tree, indices, is_subscript=True)

    def script_text(self, most_letters: int) -> str:
        """A subscript: all that is in braces, or else a number or up to `most_letters` letters."""
        if match := self.take_match(
            rf"\{{((?:[^{{}}]|\{{[^{{}}]*\}})*)\}}|\(([^()]*)\)|({'|'.join(_LABELS)}|\d+)"
        ):
            return re.sub(f"[{{}}{BOUNDARY}]", "", match[1] or match[2] or match[3] or "").strip()
        # A letter that has a script of its own is the next symbol, as in y_ix_i.
        letters = rf"[a-z](?:[a-z](?![_(]|\^\{{?\()){{0,{most_letters - 1}}}|[A-Z{''.join(GREEK)}]"
        if not (match := self.take_match(letters)):
            raise self.unexpected("a subscript")
        return match[0]

    def superscripted(self, tree: Node, start: int) -> Node:
        if tree.literal == "1" and self.take_match(rf"T|\{{[\s{BOUNDARY}]*T[\s{BOUNDARY}]*\}}"):
            return self.node("transpose", start, self.node("ones", tree.span[0]))
        if tree.name in self.vocabulary.stepped and (
            mark := self.take_match(r"k(?![a-z])|\{k\}|\{\(?k ?[-+] ?1\)?\}|\(k ?[-+] ?1\)")
        ):
            return self.stepped(tree, mark[0], start)
        if tree.name in self.vocabulary.indexed and (
            index := self.take_match(r"([ij])(?![a-z])|\{([ij])\}")
        ):
            return self.indexed(tree, [index[1] or index[2]])
        if tree.op != "number" and tree.name != "e":
            script = self.take_match(rf"\{{(?:{_MARKS.pattern}|[\s{BOUNDARY}^]|\{{T\}})+\}}")
            script = script or self.take_match(r"\*|T|t(?![a-z])|\([a-zT]\)|\(t ?[-+] ?1\)")
            if script:
                return self.marked(tree, script[0], start)
            if self.take_match(r"\{\s*-\s*T\s*\}|-T"):
                return self.node("transpose", start, self.node("call", start, tree, name="inv"))
        typed = self.source.typed(start, start + 1)  # .^ and ** differ from ^ on a matrix
        return self.node(
            "^", start, tree, self.exponent(), name=typed if typed in (".^", "**") else ""
        )

    def marked(self, tree: Node, script: str, start: int) -> Node:
        """`tree` under superscripts that are not powers: (i), a star, a transpose or a step t."""
        for mark in _MARKS.finditer(script):
            if mark[1]:
                tree = self.indexed(tree, [mark[1]])
            elif mark[0] in ("T", "'"):
                tree = self.node("transpose", start, tree)
            elif mark[0] != "*":
                tree = self.stepped(tree, mark[0], start)
        return tree

    def exponent(self) -> Node:
        self.enter()
        start = self.next_at
        if sign := self.take("-", "+"):
            tree = self.exponent()
            tree = self.node("neg", start, tree) if sign == "-" else tree
        else:
            is_braced = self.peek() == "{"
            tree = self.atom()
            if tree.op == "name" and not is_braced and self.take("_"):
                tree = self.subscripted(tree, start)
            if not is_braced and not re.compile(r"\^\{?T").match(self.text, self.next_at):
                start = self.next_at
                tree = self.node("^", start, tree, self.exponent()) if self.take("^") else tree
        self.nesting -= 1
        return tree

    def atom(self) -> Node:
        start = self.next_at
        if match := self.take_match(_NUMBER):
            return self.number(match)
        if self.take(FRACTION):
            self.enter()
            top, bottom = self.latex_argument(), self.latex_argument()
            self.nesting -= 1
            return self.node("/", start, top, bottom)
        if opening := self.take(*_CLOSING):
            return self.enclosed(opening, start)
        name = self.name()
        if name in ("sum", "prod"):
            return self.summation(name, start)
        if name in self.vocabulary.matrices and not self.has_two_arguments():
            return self.node("name", start, name=name)  # K (α ⊙ y) is a product
        is_call = re.compile(r"'*\s*[({]|\^\{?'").match(self.text, self.next_at)
        if name in self.vocabulary.functions and (is_call or name not in self.vocabulary.symbols):
            return self.call(name, start)
        return self.node("name", start, name=name)

    def has_two_arguments(self) -> bool:
        """Whether a bracket with a comma of its own comes next, other than MATLAB's (i, j)."""
        if self.peek() not in ("(", "{") or _MATLAB_INDEX.match(self.text, self.at):
            return False
        depth = 0
        for character in self.text[self.next_at :]:
            depth += (character in "([{⟨") - (character in ")]}⟩")
            if depth == 0 or (depth == 1 and character == ","):
                break
        return depth > 0

    def latex_argument(self) -> Node:
        digit = self.take_match("[0-9]")
        return self.number(digit) if digit else self.atom()

    def number(self, match: re.Match[str]) -> Node:
        literal = match[0].replace(" ", "")
        mantissa, _, power = literal.lower().partition("e")
        if len(literal) > 400 or len(power.lstrip("+-0")) > 3 or abs(int(power or 0)) > 400:
            raise self.source.error("This number is too large, small or long.", *match.span())
        value = Fraction(mantissa) * Fraction(10) ** int(power or 0)
        return replace(self.node("number", match.start()), number=value, literal=literal)

    def enclosed(self, opening: str, start: int) -> Node:
        closing = _CLOSING[opening]
        self.closing.append(closing)
        inside = self.entries(closing)
        self.expect(closing)
        self.closing.pop()
        if opening in "<⟨":
            if len(inside) != 2:
                raise self.source.error("An inner product <a, b> has two parts.", start, self.at)
            return self.node("·", start, *inside)
        tree = inside[0] if len(inside) == 1 else self.node("list", start, *inside)
        if opening == "⌈":
            return self.node("call", start, tree, name="ceil")
        if opening in "|‖":
            return self.node("abs" if opening == "|" else "norm", start, tree)
        return replace(tree, name="") if tree.op == "/" else tree

    def is_known(self, word: str) -> bool:
        name = _SPELLINGS.get(word) or GREEK.get(word, word)
        return name in self.vocabulary.symbols or name in self.vocabulary.functions

    def name(self) -> str:
        """The next name. A run of letters such as `Xw` is split only if every piece is known."""
        start = self.next_at
        if not (match := _WORD.match(self.text, start)):
            raise self.unexpected("a number, a name or a bracket")
        word = match[0]
        label = _NUMBER_LABEL.match(self.text, match.end())
        labelled = GREEK.get(word, word) + re.sub(r"\D", "", label[0] if label else "")
        if label and labelled in self.vocabulary.symbols:
            self.at = label.end()
            return labelled
        numbered = re.compile(r"[A-Za-z]+\d+").match(self.text, start)
        if numbered and self.is_known(numbered[0]):
            word = numbered[0]
        elif not self.is_known(word):
            word = self.first_piece(word)
        if not word:
            names = ", ".join(dict.fromkeys([*self.vocabulary.symbols, *self.vocabulary.functions]))
            typed = quoted(self.source.typed(start, match.end()), 20)
            advice = self.vocabulary.advice or f"The known names are {names}."
            problem = f"{typed} is not known here. {advice}"
            raise self.source.error(problem, start, match.end())
        self.at = start + len(word)
        return _SPELLINGS.get(word) or GREEK.get(word, word)

    def first_piece(self, word: str) -> str:
        """The first of the known names that `word` is made of, or "" if it is not made of them."""
        if word in GREEK.values() or len(word) > 24:
            return ""
        can_finish = [False] * len(word) + [True]
        pieces = [""] * len(word)
        for start in reversed(range(len(word))):
            for end in range(start + 1, len(word) + 1):
                piece = word[start:end]
                if can_finish[end] and piece != "e" and self.is_known(piece):
                    can_finish[start], pieces[start] = True, piece
        return pieces[0]

    def call(self, name: str, start: int) -> Node:
        base = self.exponent() if name == "log" and self.take("_") else None
        marks = self.take_match(r"'+|\^\{?'+\}|\^'")
        primes = marks[0].count("'") if marks else 0
        if opening := self.take("(", "[", "{"):
            self.closing.append(_CLOSING[opening])
            args = self.entries(_CLOSING[opening])
            self.expect(self.closing.pop())
            is_braced_bracket = opening == "{" and len(args) == 1 and args[0].op == "list"
            args = list(args[0].args) if is_braced_bracket else args
            if name == "sqrt" and opening == "[" and len(args) == 1 and self.peek() == "{":
                one = replace(self.node("number", start), number=Fraction(1), literal="1")
                root = self.node("/", start, one, args[0])  # LaTeX's \sqrt[n]{x}
                return self.node("^", start, self.atom(), root)
        elif name in _UNBRACKETED:
            args = [self.signed()]
            while name != "sqrt" and not self.is_after_space and self.factor_follows():
                args = [self.node("beside", self.next_at, args[0], self.power())]
        else:
            raise self.unexpected(f"the bracket of {name}(…)")
        tree = self.node("call", start, *args, name=name + "'" * primes)
        if base is not None:
            return self.node("/", start, tree, self.node("call", start, base, name="log"))
        return tree

    def summation(self, name: str, start: int) -> Node:
        """A `sum` node, named sum or prod, holds its term and then each part of its limits."""
        limits: list[Node] = []
        for _ in range(2):
            if self.take("_"):
                limits += self.lower_limits()
            elif self.take("^"):
                limits.append(self.node("up to", start, self.latex_argument()))
        if not limits and not self.is_after_space and self.peek() == "(":
            return self.call(name, start)
        term = self.product()
        return self.node("sum", start, term, *limits, name=name)

    def lower_limits(self) -> list[Node]:
        """Such as `i`, `ij`, `{m,n}`, `{i=1}` or `{j=1, j≠i}`."""
        start = self.next_at
        simple = self.take_match(rf"[a-z][{_RELATIONS}](?:\d+|[a-z])")
        script = simple[0] if simple else self.script_text(2)
        script = re.sub(rf"\s*([{_RELATIONS}])\s*", r"\1", script)
        for spelling, plain in _LIMIT_SPELLINGS.items():
            script = re.sub(spelling, plain, script)
        limits = []
        for item in re.split(r"[,\n;]", script):
            match = re.fullmatch(rf"\s*([a-z][a-z\s]*)(?:([{_RELATIONS}])(\w+))?\s*", item)
            if match is None:
                problem = f"The limit {quoted(item)} is not one like i, i = 1 or j ≠ i."
                raise self.source.error(problem, start, self.at)
            relation, other = match[2] or "", match[3] or ""
            for letter in "".join(match[1].split()):
                limits.append(self.node("limit", start, name=letter + relation + other))
        return limits
