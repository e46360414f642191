// A problem sheet. Each variant starts a new page, and is named on every page.
#import "paper.typ": paper, title-line
#import "problem.typ": *
#show: paper

#let blank(width) = box(width: width, stroke: (bottom: 0.5pt), outset: (bottom: 2pt))

#let asked(part) = block(breakable: false, above: 1.3em, {
  grid(
    columns: (if part.label == "" { 0em } else { 1.7em }, 1fr, 2em),
    part.label, math-text(part.asks), align(right, tinted("muted", part.marks)),
  )
  block(height: 1.25cm, width: 100%, above: 0em, align(bottom + right)[Answer: #blank(if part.is_long { 9cm } else { 4.5cm })])
})

#for (index, variant) in given.variants.enumerate() {
  let end = label("end-" + str(index))
  set page(
    header: [#text(size: 9pt, tinted("muted", given.title)) #h(1fr) *Variant #variant.name*],
    footer: context {
      let (now, last) = (counter(page).get().first(), counter(page).at(end).first())
      if now <= last { align(center, text(size: 9pt, tinted("muted")[Page #now of #last])) }
    },
  )
  counter(page).update(1)
  title-line(given.title, box((given.date, variant.marks).filter(each => each != "").join[ · ]))
  block(above: 2em)[Name: #blank(8.5cm) #h(1fr) ID: #blank(5cm)]
  for (number, problem) in variant.problems.enumerate(start: 1) {
    std.v(2em, weak: true)
    together(problem, {
      problem-title(number, problem)
      let words = statement(problem) + align(center, given-table(problem.given))
      if problem.figure == none { words } else {
        grid(columns: (1fr, auto), column-gutter: 1em, words, drawn(problem.figure))
      }
      problem.parts.map(asked).join()
    })
  }
  [#metadata(none)#end]
  if given.two_sided { pagebreak(to: "odd", weak: true) }
}
