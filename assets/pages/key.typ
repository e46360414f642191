// A worksheet's key: every variant's answers, and then the worked solutions.
#import "paper.typ": paper, title-line
#import "problem.typ": *
#show: paper
#set text(size: 8.5pt)
#set page(
  margin: (x: 1.5cm, y: 1.8cm), columns: 2,
  header: tinted("muted")[#given.title #h(1fr) Key: not for students],
)
#show math.equation.where(block: false): set text(top-edge: "bounds", bottom-edge: "bounds")

#let command = "mlchalk mark " + given.words + " --seed " + given.seed
#place(top, scope: "parent", float: true, {
  title-line[Key][#given.date]
  block(width: 100%)[*To mark:* #h(0.3em) #command.split().map(word => box(raw(word))).join(raw(" "))]
})

#let large(answer) = for (kind, body) in answer {
  if kind == "text" { body } else { $display(#formula(body))$ }
}

#for variant in given.variants {
  let made = grid(
    columns: (3.4em, 1fr), inset: (x: 0.3em, y: 0.28em),
    grid.header(grid.cell(colspan: 2, fill: colour("tint"))[*Variant #variant.name*]),
    ..variant.answers.map(((name, answer)) => (tinted("muted", name), large(answer))).flatten(),
  )
  block(breakable: variant.answers.len() > 20, made)
}

#let solved(part) = block(above: 0.9em, {
  [#part.label #emph(math-text(part.asks)) #tinted("muted", part.marks) #math-text(part.solution)]
  block(width: 100%, inset: 0.4em, above: 0.5em, below: 0.5em, fill: colour("tint"))[*Answer:* #large(part.answer)]
  text(size: 0.9em, tinted("muted", math-text(part.slips)))
})

#for variant in given.variants {
  for (number, problem) in variant.problems.enumerate(start: 1) {
    std.v(1.6em, weak: true)
    together(problem, {
      problem-title([#variant.name, #number], problem)
      statement(problem)
      let shown = (given-table(problem.given), drawn(problem.figure)).filter(each => each != none)
      align(center, if shown.len() < 2 { shown.join() } else {
        layout(room => {
          let fits = measure(shown.first()).width + problem.figure.first() * 1pt < room.width - 0.4em.to-absolute()
          stack(dir: if fits { ltr } else { ttb }, spacing: 0.4em, ..shown)
        })
      })
      problem.parts.map(solved).join()
    })
  }
}
