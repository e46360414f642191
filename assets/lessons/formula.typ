// A typed formula as mathematics: `$ a(eta) = #formula(v.tree) $`, where the layout comes from
// `for_typst` in engine/formula/layout.py or engine/output/math_text.py. Its strings are shown, never evaluated.
#import "lib.typ": num

#let _wrappers = (
  nth-root: math.root, overline: math.overline, underline: math.underline, overbrace: math.overbrace,
  underbrace: math.underbrace, bold: math.bold, upright: math.upright, hidden: hide,
  boxed: body => box(body, stroke: 0.5pt, inset: 0.3em, baseline: 0.3em),
)

#let formula(box) = {
  if box == none { return none }
  let (kind, ..rest) = box
  if kind == "number" { return num(rest.at(0)) }
  if kind == "word" {
    return math.op(rest.at(0), limits: rest.at(0) in ("min", "max", "argmin", "argmax", "lim", "sup"))
  }
  if kind == "name" { return $#symbol(rest.at(0))$ }
  if kind == "sign" {
    return if rest.at(0) == "" { $thin$ } else { rest.at(0).clusters().map(c => $#symbol(c)$).join() }
  }
  if kind == "digits" { return $#rest.at(0)$ }
  if kind == "text" { return $#rest.at(0).replace(" ", "\u{a0}")$ }
  if kind == "space" { return h(rest.at(0) * 1em) }
  if kind == "break" { return linebreak() }
  if kind == "primes" { return math.attach(formula(rest.at(1)), tr: math.primes(rest.at(0))) }
  if kind == "accent" { return math.accent(formula(rest.at(1)), rest.at(0)) }
  if kind == "grown" {
    let (left, right) = rest.slice(0, 2).map(each => formula(("sign", each)))
    return math.lr($#left#formula(rest.at(2))#right$)
  }
  if kind == "matrix" {
    let cells = rest.slice(1).map(line => line.map(cell => $#formula(cell)$))
    if rest.at(0) == ("right", "left") {  // equations, aligned at their second column
      return math.mat(delim: none, row-gap: 0.5em, ..cells.map(((a, b)) => (math.display($#a & #b$),)))
    }
    let side = if rest.at(0).first() == "left" { left } else { center }
    return math.mat(delim: none, align: side, column-gap: 0.8em, ..cells)
  }
  if kind == "fence" { return math.lr($#symbol(rest.at(0))#formula(rest.at(2))#symbol(rest.at(1))$) }
  let parts = rest.map(formula)
  if kind in _wrappers { return _wrappers.at(kind)(..parts.map(part => $#part$)) }
  if kind in ("scripts", "limits") {
    let base = if kind == "limits" { math.limits($#parts.at(0)$) } else { $#parts.at(0)$.body }
    return math.attach(base, b: parts.at(1), t: parts.at(2))
  }
  if kind == "row" { parts.join(default: []) } else if kind == "fraction" { math.frac(..parts) } else if kind == "root" {
    math.sqrt(..parts)
  } else if kind == "sum" { math.attach($sum$, b: parts.at(0), t: parts.at(1)) } else {
    math.attach(parts.at(0), br: parts.at(1), tr: parts.at(2))
  }
}

// Text with formulas in it, from `for_typst` in engine/output/math_text.py.
#let math-text(pieces) = for (kind, content) in pieces {
  if kind == "text" { content } else { math.equation(block: kind == "display", formula(content)) }
}
