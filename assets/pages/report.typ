#import "paper.typ": *
#show: paper

#let section(each) = {
  now(() => each.sentence)
  par(text(size: 9.5pt, each.settings.map(((name, value)) => [#tinted("muted", name) #value]).join([; ])))
  let columns = if each.figures.len() == 1 { (75%,) } else { (1fr, 1fr) }
  align(center, grid(columns: columns, gutter: 0.8em, ..each.figures.map(drawing.with(width: 100%))))
  for (asks, value) in each.answers { par[#asks: *#value*] }
  each.tables.map(printed).join()
}

#title-line(given.title, [MLChalk report])
#section(given.sections.first())

#heading[Conventions]
#list(..given.conventions)

#for each in given.sections.slice(1) {
  pagebreak(weak: true)
  heading(each.title)
  section(each)
}

#pagebreak(weak: true)
#title-line[Working][#given.title]
#include "/lessons/" + given.lesson + ".typ"
