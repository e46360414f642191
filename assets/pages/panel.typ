// One lesson as a single tall page for the Working panel, or as HTML for reading as text.
#import "/lessons/lib.typ": *
#let lesson = include "/lessons/" + given.lesson + ".typ"
#if as-text { lesson } else {
  set page(width: given.width * 1pt, height: auto, margin: (x: 12pt, y: 12pt), fill: colour("paper"))
  set text(size: given.size * 1pt)
  styled(lesson)
}
