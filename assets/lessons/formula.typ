// A typed formula as mathematics: `$ a(eta) = #formula(v.tree) $`, where the layout comes from
// `for_typst` in engine/formula/layout.py. Its strings are shown, never evaluated.
#import "lib.typ": num

#let formula(box) = {
  if box == none { return none }
  let (kind, ..rest) = box
  if kind == "number" { return num(rest.at(0)) }
  if kind == "word" { return math.op(rest.at(0)) }
  if kind == "name" { return $#symbol(rest.at(0))$ }
  if kind == "sign" {
    return if rest.at(0) == "" { $thin$ } else { rest.at(0).clusters().map(c => $#symbol(c)$).join() }
  }
  if kind == "fence" { return math.lr($#symbol(rest.at(0))#formula(rest.at(2))#symbol(rest.at(1))$) }
  let parts = rest.map(formula)
  if kind == "row" { parts.join() } else if kind == "fraction" { math.frac(..parts) } else if kind == "root" {
    math.sqrt(..parts)
  } else if kind == "sum" { math.attach($sum$, b: parts.at(0), t: parts.at(1)) } else {
    math.attach(parts.at(0), br: parts.at(1), tr: parts.at(2))
  }
}
