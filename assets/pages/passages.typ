// Pieces of a practice problem for the window, from engine/output/problem_text.py: a page for each.
#import "/lessons/lib.typ": *
#import "/lessons/formula.typ": math-text
#import "blocks.typ": symbol-table

#for each in given.passages {
  set text(size: each.size * 1pt)
  page(width: each.width * 1pt, height: auto, margin: (x: 1pt, y: 5pt), fill: none, styled({
    set par(leading: 0.65em)
    show math.equation.where(block: false): set text(top-edge: "bounds", bottom-edge: "bounds")
    // A formula that is longer than the line shrinks, since Typst may not be able to break it.
    show math.equation.where(block: false): it => context {
      let (wanted, room) = (measure(it).width, (each.width - 3) * 1pt)
      if room < wanted and wanted < 1.3 * room { box(scale(room / wanted * 100%, reflow: true, box(width: wanted, it))) } else { it }
    }
    if each.lead != "" [#strong(each.lead) ]
    each.paragraphs.map(math-text).join(parbreak())
    if each.note != "" [ #tinted("muted", each.note)]
    if each.rows.len() > 0 {
      let (header, ..body) = each.rows.map(row => row.map(cell => [#math-text(cell)]))
      align(center, rows(header, ..body))
    }
    symbol-table(each.symbols)
  }))
}
