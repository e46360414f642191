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
