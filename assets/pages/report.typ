#import "paper.typ": *
#show: paper

#let (text-width, gutter) = (16.8cm, 16pt)
#let (usual-size, least-size) = (9pt, 7.5pt)

#let caption(data) = block(sticky: true, above: 1.3em, below: 0.5em, {
  strong(data.title)
  if data.note != "" [ #tinted("muted", text(size: usual-size)[(#data.note)])]
})

// A cell of many words or numbers wraps. A grid is used, since `styled` scales a table whole.
#let cells(header, rows, size: usual-size, wrap: 19em) = {
  set text(size: size)
  set par(leading: 0.4em)
  let cell(body, most) = context if measure(body).width > most.to-absolute() {
    show regex("_|\\p{L}{14}"): it => it + sym.zws
    box(width: most, body)
  } else { body }
  grid(
    columns: header.len(), inset: (x: 0.55em, y: 0.33em),
    align: (x, y) => (if x == 0 { left } else { right }) + (if y == 0 { bottom } else { top }),
    fill: (_, y) => if calc.odd(y) { colour("panel") },
    grid.header(..header.map(name => cell(strong(name), 9em))), grid.hline(stroke: 0.5pt + colour("muted")),
    ..rows.flatten().map(each => if each.len() > 24 { cell([#each], wrap) } else { each }),
  )
}

#let width-of(data, ..options) = measure(cells(data.header, data.rows, ..options)).width

// A long and narrow table is dealt into columns that stand side by side.
#let dealt(data) = {
  let fit = calc.floor((text-width + gutter) / (width-of(data) + gutter))
  let count = calc.clamp(calc.floor(data.rows.len() / 8), 1, fit)
  let pieces = data.rows.chunks(calc.ceil(data.rows.len() / count))
  let made = grid(columns: count, column-gutter: gutter, ..pieces.map(rows => cells(data.header, rows)))
  block(breakable: measure(made).height > if count > 1 { 21cm } else { 12cm }, made)
}

// A table that is too wide even in small type goes on below, with its first column again.
#let banded(data) = {
  let only(columns) = {
    let take(row) = columns.map(x => row.at(x))
    (header: take(data.header), rows: data.rows.map(take))
  }
  let widths = range(data.header.len()).map(x => width-of(only((x,)), size: least-size))
  let bands = ((0,),)
  for x in range(1, widths.len()) {
    let is-full = bands.last().len() > 1 and (..bands.last(), x).map(i => widths.at(i)).sum() > text-width
    if is-full { bands.push((0, x)) } else { bands.last().push(x) }
  }
  for band in bands.map(only) {
    block(breakable: data.rows.len() > 24, cells(band.header, band.rows, size: least-size))
  }
}

#let printed(data) = {
  caption(data)
  if width-of(data) > text-width { banded(data) } else { dealt(data) }
}

// Short tables share a line while they fit.
#let flowed(tables) = context {
  let (lines, used) = ((), text-width)
  for data in tables {
    let width = calc.max(width-of(data), measure(caption(data)).width) + gutter + 2pt
    if data.rows.len() >= 16 { width = 2 * text-width }
    if used + width > text-width + gutter {
      lines.push(())
      used = 0pt
    }
    lines.last().push(data)
    used += width
  }
  for line in lines {
    if line.len() == 1 { printed(line.first()) } else {
      block(above: 1.3em, breakable: false, grid(columns: line.len(), column-gutter: gutter, ..line.map(printed)))
    }
  }
}

#let section(each) = {
  now(() => each.sentence)
  par(text(size: 9.5pt, each.settings.map(((name, value)) => [#tinted("muted", name) #value]).join([; ])))
  let columns = if each.figures.len() == 1 { (70%,) } else { (1fr, 1fr) }
  let figures = each.figures.map(drawing.with(width: 100%))
  let tables = each.tables
  context {
    // The first table takes the empty place beside an odd figure.
    let has-gap = figures.len() > 1 and calc.odd(figures.len()) and tables.len() > 0
    let is-beside = has-gap and width-of(tables.first(), wrap: 11em) < 0.48 * text-width and tables.first().rows.len() < 16
    let beside = if is-beside {
      let data = tables.first()
      (block(breakable: false, align(left, caption(data) + cells(data.header, data.rows, wrap: 11em))),)
    }
    align(center, grid(columns: columns, gutter: 0.8em, ..figures, ..beside))
    for (asks, value) in each.answers { par[#asks: *#value*] }
    flowed(tables.slice(int(is-beside)))
  }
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

#block(above: 2.4em, sticky: true, title-line[Working][#given.title])
#include "/lessons/" + given.lesson + ".typ"

#if given.long_tables.len() > 0 {
  block(above: 2.4em, sticky: true, title-line[Longer tables][#given.title])
  flowed(given.long_tables)
}
