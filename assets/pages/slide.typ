// Some lines of a slide as one tall page: the lecturer's own text, and blocks of the lesson.
// As HTML with no lines given, it lists every line of the lesson under its name.
#import "/lessons/lib.typ": *
#import "/lessons/formula.typ": math-text
#import "lesson-blocks.typ": assembled, blocks-of

#let blocks = if "values" in given { blocks-of(include "/lessons/" + given.lesson + ".typ") } else { (:) }

#let own(line) = {
  set text(
    size: line.at("size", default: 1) * 1em, fill: colour(line.at("colour", default: "ink")),
    weight: line.at("weight", default: "regular"),
  )
  let body = math-text(line.text)
  block(width: 100%, if line.seen { body } else { hide(body) })
}

// Lines that follow one another in one block are set together, so that a formula stays aligned.
#let groups = ()
#for line in given.at("lines", default: ()) {
  if "text" in line { groups.push((none, line)) } else if line.block in blocks {
    let source = blocks.at(line.block)
    let seen = line.seen and (source.kind != "numbers" or given.shows_numbers)
    let chosen = source.lines.enumerate(start: 1).filter(((n, _)) => line.number in (none, n))
    if chosen.len() == 0 { continue }
    if groups.len() == 0 or groups.last().first() != line.block { groups.push((line.block, ())) }
    groups.last().last() += chosen.map(((_, body)) => (body, seen))
  }
}

#if as-text and "lines" in given {
  groups.map(((name, lines)) => if name == none { math-text(lines.text) } else { assembled(blocks.at(name), lines) }).join(parbreak())
} else if as-text {
  for (name, source) in blocks {
    for line in source.lines { html.elem("section", attrs: (title: name), assembled(source, ((line, true),))) }
  }
} else {
  set page(width: given.width * 1pt, height: auto, margin: (x: 2pt, y: 0.3 * given.size * 1pt), fill: colour("paper"))
  set text(size: given.size * 1pt)
  set align(if given.at("centred", default: false) { center } else { left })
  styled({
    set par(spacing: given.at("spacing", default: 0.95) * 1em)
    show heading: set text(size: 1.2em)
    groups.map(((name, lines)) => if name == none { own(lines) } else { assembled(blocks.at(name), lines) }).join(parbreak())
  })
}
