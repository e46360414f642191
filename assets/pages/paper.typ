// What the printed documents share.
#import "/lessons/lib.typ": *

#let paper(body) = {
  set document(title: given.title, date: none)
  set page(paper: given.at("paper", default: "a4"), margin: (x: 2.1cm, y: 2cm), numbering: "1")
  set text(size: 10.5pt)
  styled({
    show heading: set text(size: 1.2em)
    body
  })
}

#let title-line(left, right) = block(
  width: 100%, below: 1em, inset: (bottom: 0.5em), stroke: (bottom: 0.8pt + colour("accent")),
  [#text(size: 19pt, weight: "bold", left) #h(1fr) #tinted("muted", right)],
)

#let drawing(data, ..options) = image(bytes(data), format: "pdf", ..options)

#let printed(data) = block(breakable: data.length > 20, above: 1.2em, {
  block(sticky: true, below: 0.4em, {
    strong(data.title)
    if data.length > data.rows.len() { tinted("muted")[ (the first #data.rows.len() of #data.length rows)] }
  })
  let cell(body) = if body.clusters().len() > 60 { box(width: 20em, body) } else { body }
  let made = table(
    columns: data.header.len(), stroke: none, inset: (x: 0.6em, y: 0.33em),
    align: (x, _) => if x == 0 { left } else { right },
    fill: (_, y) => if calc.odd(y) { colour("panel") },
    table.header(..data.header.map(strong)), table.hline(stroke: 0.5pt + colour("muted")),
    ..data.rows.flatten().map(cell),
  )
  // A wide table gets smaller type. Scaled whole, it could not break across pages.
  layout(room => {
    let wanted = measure(text(size: 9pt, made)).width
    text(size: 9pt * calc.min(1, 0.99 * room.width / wanted), made)
  })
})
