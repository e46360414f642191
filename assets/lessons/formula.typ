// A typed formula as mathematics: `$ a(eta) = #formula(v.tree) $`, where the tree comes from
// `for_typst` in engine/numerics/formula_display.py. Its strings are shown, never evaluated.
#import "lib.typ": num

#let formula(tree) = {
  let (kind, ..rest) = tree
  if kind == "number" { return num(rest.at(0)) }
  if kind == "text" { return $#rest.at(0)$ }
  if kind == "name" { return $#symbol(rest.at(0))$ }
  if kind == "component" { return $#symbol(rest.at(0))_#rest.at(1)$ }
  let parts = rest.map(formula)
  let (a, b) = (parts.first(), parts.last())
  let shapes = (
    "+": $#a + #b$, "-": $#a - #b$, "*": $#a dot #b$, "/": math.frac(a, b), "^": math.attach(a, tr: b),
    beside: $#a thin #b$, neg: $-#a$, group: $(#a)$, dot: $#a^top #b$,
    norm: math.norm(a), abs: math.abs(a), sqrt: math.sqrt(a),
  )
  shapes.at(kind, default: $op(#kind)(#parts.join($,$))$)
}
