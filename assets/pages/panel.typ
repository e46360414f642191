// One lesson as a single tall page for the Working panel, or as HTML for reading as text.
// With a `band` of (top, height) in points, the page is only that strip of the tall one.
#import "/lessons/lib.typ": *
#let lesson = include "/lessons/" + given.lesson + ".typ"
#if as-text { lesson } else {
  let (width, margin, band) = (given.width * 1pt, 12pt, given.at("band", default: none))
  set text(size: given.size * 1pt)
  if band == none {
    page(width: width, height: auto, margin: margin, fill: colour("paper"), styled(lesson))
  } else {
    let whole = block(width: width, height: 100000pt, inset: margin, styled(lesson))
    let (top-edge, height) = band.map(each => each * 1pt)
    page(width: width, height: height, margin: 0pt, fill: colour("paper"), place(top, dy: -top-edge, whole))
  }
}
