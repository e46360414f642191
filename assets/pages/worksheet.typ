// A problem sheet or, where the problems come with their solutions, its key.
#import "paper.typ": *
#show: paper

#for (variant, problems) in given.variants.enumerate(start: 1) {
  pagebreak(weak: true)
  counter(page).update(1)
  title-line(given.title, if given.variants.len() > 1 [Variant #variant])
  if "solution" not in problems.first() [Name: #box(width: 7cm, stroke: (bottom: 0.5pt))]
  for (number, problem) in problems.enumerate(start: 1) {
    block(breakable: "solution" in problem, width: 100%, above: 1.6em, {
      heading[#number. #problem.topic]
      par(problem.text)
      if problem.given != none { printed(problem.given) }
      if "solution" in problem {
        enum(..problem.solution)
        block(width: 100%, inset: 0.6em, fill: colour("tint"), strong(problem.answer))
        align(center, drawing(problem.figure, width: 80%))
      } else {
        block(height: 3.6cm, width: 100%, align(bottom + right)[Answer: #box(width: 5cm, stroke: (bottom: 0.5pt))])
      }
    })
  }
}
