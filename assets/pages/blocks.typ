// Blocks of text and maths for the window: each is a page of its own, or HTML for reading as text.
#import "/lessons/lib.typ": *
#import "/lessons/formula.typ": formula

// The data that a question gives.
#let given-table = if "table" in given {
  let data = rows(given.table.header, ..given.table.rows.map(row => row.map(cell => $#num(cell)$)))
  if as-text { data } else { align(center, data) }
}

#let symbol-table(meanings) = if meanings.len() > 0 {
  set text(size: 0.92em, fill: colour("muted"))
  table(
    columns: (auto, 1fr), align: left, stroke: none, inset: (x: 0em, y: 0.18em), column-gutter: 0.9em,
    ..meanings.map(((typed, meaning)) => (text(size: 1.1em, raw(typed)), meaning)).flatten(),
  )
}

#let symbols = symbol-table(given.at("symbols", default: ()))

#let typed-lines = for (number, line) in given.at("lines", default: ()).enumerate(start: 1) {
  let is-wrong = number == given.wrong_line
  set text(fill: colour(if is-wrong { "bad" } else { "model" }))
  math.equation(block: true, formula(line) + if is-wrong { $quad crossmark$ })
}

#let blocks(..bodies) = if as-text { bodies.pos().join(parbreak()) } else {
  set page(width: given.width * 1pt, height: auto, margin: (x: 1pt, y: 4pt), fill: none)
  set text(size: given.size * 1pt)
  styled(bodies.pos().join(pagebreak()))
}
