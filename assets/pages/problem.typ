// What a problem sheet and its key share: a problem's statement, and its figure.
#import "/lessons/lib.typ": *
#import "/lessons/formula.typ": formula, math-text

// A `Drawing` of engine/output/worksheets/drawing.py, whose y points up.
#let _drawn((width, height, paths, labels)) = block(width: width * 1pt, height: height * 1pt, {
  for (points, paint, thickness, is-dashed) in paths {
    let (first, ..others) = points.map(((x, y)) => (x * 1pt, (height - y) * 1pt))
    let pen = (paint: rgb(paint), thickness: thickness * 1pt, join: "round", dash: if is-dashed { (4pt, 2.5pt) })
    place(top + left, curve(
      fill: if thickness == 0 { rgb(paint) }, stroke: if thickness > 0 { pen },
      curve.move(first), ..others.map(curve.line),
    ))
  }
  for (x, y, words, side, paint) in labels {
    let (share, edge) = (left: (0, left), center: (0.5, center), right: (1, right)).at(side)
    place(top + left, dx: (x - 300 * share) * 1pt, dy: (height - y - 5) * 1pt, box(
      width: 300pt, height: 10pt, align(edge + horizon, text(size: 8pt, fill: rgb(paint), words)),
    ))
  }
})

#let drawn(figure) = if figure != none { _drawn(figure) }

#let given-table(rows) = if rows != () { table(
  columns: rows.first().len(), stroke: none, align: center + horizon, inset: (x: 0.6em, y: 0.35em),
  ..rows.first().map(math-text), table.hline(stroke: 0.5pt + colour("muted")),
  ..rows.slice(1).map(row => row.map(math-text)).join(default: ()),
) }

#let statement(problem) = {
  // A matrix in the text makes its line taller, and does not run into the next.
  show math.equation.where(block: false): set text(top-edge: "bounds", bottom-edge: "bounds")
  show math.mat: math.display
  // A formula that fits beside a figure stays on one line.
  show math.equation.where(block: false): it => context if measure(it).width < 5cm { box(it) } else { it }
  // The space after a displayed formula would indent the next line.
  let pieces = problem.text.enumerate().map(((index, (kind, body))) => {
    let follows = index > 0 and problem.text.at(index - 1).first() == "display"
    (kind, if follows and kind == "text" { body.trim(at: start) } else { body })
  })
  block(math-text(pieces))
}

#let problem-title(name, problem) = block(sticky: true, below: 0.7em, {
  text(size: 1.05em, weight: "bold", fill: colour("accent"))[#name. #problem.title]
  h(1fr)
  tinted("muted", problem.marks)
})

// On one page or in one column, unless it is taller than that. Measuring is slow, so only a long one is.
#let together(problem, body) = if not problem.is_long { block(width: 100%, breakable: false, body) } else {
  layout(room => block(width: 100%, breakable: measure(width: room.width, body).height > 0.95 * room.height, body))
}
