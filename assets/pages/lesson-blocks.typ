// Cuts a lesson into named blocks, such as "the-primal/formula-1", and each block into its lines.
#import "/lessons/lib.typ": *

#let _sequence = [].func()
#let _styled = { set text(red); [a] }.func()
#let _space = [ ].func()
#let _align-point = $&$.body.func()
#let _set-apart = (table, grid, block, align, pad, stack, figure, layout(_ => none).func())

#let _children(body) = if body == none { () } else if type(body) != content { ([#body],) } else if (
  body.func() == _sequence
) { body.children.map(_children).flatten() } else { (body,) }

// A show rule at the top of a lesson wraps all that follows it.
#let _is-wrapper(it) = it.func() == _styled and _children(it.child).any(each => each.func() == heading)

#let _words(it) = if type(it) == str { it } else if it.has("text") { _words(it.text) } else if it.has("children") {
  it.children.map(_words).join(default: "")
} else if it.has("body") { _words(it.body) } else if it.has("child") { _words(it.child) } else if (
  it.func() == _space
) { " " } else { "" }

#let _kind(it) = if it.func() == heading { "heading" } else if it.func() == metadata { "numbers" } else if (
  it.func() == math.equation and it.at("block", default: false)
) { "formula" } else if it.func() in (list.item, enum.item) { "list" } else if it.func() in _set-apart {
  "table"
} else { "text" }

// The pairs (kind, elements), in which a paragraph or a list is one run of elements.
#let _runs(elements) = {
  let (runs, open) = ((), none)
  for it in elements {
    let kind = _kind(it)
    if it.func() == parbreak { open = none } else if it.func() == _space and open != "text" { continue } else if kind == open {
      runs.last().last().push(it)
    } else {
      runs.push((kind, (it,)))
      open = if kind in ("text", "list") { kind }
    }
  }
  runs
}

#let _lines(kind, elements) = if kind == "formula" {
  _children(elements.first().body).split(linebreak()).map(line => line.join(default: []))
} else if kind == "numbers" {
  _runs(_children(elements.first().value)).map(((_, run)) => run.join())
} else if kind == "list" {
  elements.enumerate(start: 1).map(((n, it)) => if it.func() == enum.item { enum(start: n, it.body) } else { list(it.body) })
} else if kind == "heading" { (heading(elements.first().body),) } else { (elements.join(),) }

// A dictionary from each block's name to its kind, its lines, and a function that applies the lesson's rules.
#let blocks-of(lesson) = {
  let wrappers = _children(lesson).filter(_is-wrapper)
  let elements = _children(lesson).map(it => if _is-wrapper(it) { _children(it.child) } else { it }).flatten()
  let ruled(body) = wrappers.fold(body, (inner, wrapper) => _styled(inner, wrapper.styles))
  let (found, counts, section) = ((:), (:), "start")
  for (kind, run) in _runs(elements) {
    if kind == "heading" {
      section = lower(_words(run.first().body)).replace(regex("[^\p{L}\p{N}]+"), "-").trim("-")
    }
    let name = section + "/" + kind
    counts.insert(name, counts.at(name, default: 0) + 1)
    if kind != "heading" { name += "-" + str(counts.at(name)) }
    found.insert(name, (kind: kind, lines: _lines(kind, run), ruled: ruled))
  }
  found
}

// Some lines of one block, each as (content, whether it is seen). An unseen line keeps its room.
#let assembled(source, lines) = (source.ruled)(if source.kind == "formula" {
  let unseen(line) = _children(line).map(it => if it.func() in (_align-point, _space) { it } else { hide(it) }).join()
  math.equation(block: true, lines.map(((line, seen)) => if seen { line } else { unseen(line) }).join(linebreak()))
} else {
  let body = lines.map(((line, seen)) => if seen { line } else { hide(line) }).join(parbreak())
  if source.kind != "numbers" or as-text { body } else if lines.any(((_, seen)) => seen) { numbers-box(body) } else {
    hide(numbers-box(body))
  }
})
