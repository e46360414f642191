"""The left-hand side of an equation, such as `w^{t+1} =`, `p_i =` or `K(u, v) =`."""

import re
from typing import NamedTuple

from .rewriting import BRACES, GAP
from .spelling import BOUNDARY, FRACTION, GREEK, Source, step_offset

_SCRIPTS = rf"(?:{GAP}(?:[_^]{GAP}(?:{BRACES}|\([^()]*\)|[A-Za-z]++|\S)|[*']|\[[^\[\]]*\]))*+"
_WORD = rf"[A-Za-z]++|[{''.join(GREEK)}]"
_ARGUMENTS = rf"(?:{GAP}\((?:[tk] ?[-+] ?1|(?:[\w,;*^{{}}{BOUNDARY} ]|\(\w\))*)\))?"
_LEFT_SIDE = re.compile(
    rf"[\s{BOUNDARY}]*+((?:∇{_SCRIPTS}{GAP})?\|?{GAP}({_WORD})({_SCRIPTS})({_ARGUMENTS}){GAP}\|?"
    rf"|[{FRACTION}∂][^=\n+]{{0,60}}∂[^=\n+(]{{0,60}}{_ARGUMENTS})"
    rf"{GAP}([-+]?=|<-|[≥>≤<])"
)
# Elsewhere this letter is a sum, as it is in Σ_j=1^n.
_COVARIANCE = rf"^[\s{BOUNDARY}]*∑(?={GAP}(?:_\{{?[jk]\}}?)?{GAP}=(?!{GAP}[01]{GAP}\^))"


class LeftSide(NamedTuple):
    """name: in Latin letters, with whatever changes its value: `w`, `a''`, `|H|`, `w^2` or `∇²`.
    relation: =, an inequality, or -= and += as in Python.
    step: 1 for wᵗ⁺¹ and 0 for wᵗ, if there is an iteration mark.
    """

    name: str
    relation: str
    source: Source
    indices: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    step: int | None = None


def split_left_side(source: Source) -> tuple[LeftSide | None, Source]:
    """The left-hand side, if `source` starts with one, and what follows it."""
    source = source.replaced(_COVARIANCE, "Sigma")
    match = _LEFT_SIDE.match(source.text)
    if match is None or re.fullmatch(r"(arg)?m(ax|in)|sum|prod|sign|sgn|O|Θ|Theta", match[2] or ""):
        return None, source
    whole, word, scripts, arguments = (
        re.sub(rf"[\s{BOUNDARY}]", "", group or "") for group in match.groups()[:4]
    )
    relation = "=" if match[5] == "<-" else match[5]
    if relation in "><≥≤" and whole not in ("N", "n"):
        return None, source  # a decision rule such as b > 0
    name = GREEK.get(word, word)
    if not word or whole[0] == "∇":
        name = "∇²" if "2" in whole else "∇"
    elif "|" in whole:
        name = f"|{name}|"
    elif power := re.search(r"\^\{?(2|-1)", scripts):
        name = f"{name}^{power[1]}"
    elif re.fullmatch(r"[_^]\{?\(?0[)}]*", scripts):
        name += "0"
    elif arguments or "''" in scripts:
        name += "'" * scripts.count("'")
    index = re.search(r"(?:_\{?|\^\{?\(|\[)([a-su-z]),?([a-z])?(?![-+\w])", scripts)
    step = re.search(r"(?<![a-z])(?:t(?:[-+]\d)?|k[-+]\d|k|new|old)(?![a-z])", scripts + arguments)
    side = LeftSide(
        name,
        relation,
        source[match.start(1) : match.end(1)],
        tuple(filter(None, index.groups())) if index else (),
        tuple(GREEK.get(each, each) for each in re.findall(_WORD, arguments)),
        step_offset(step[0]) if step else None,
    )
    return side, source[match.end() :]
