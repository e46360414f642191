// What every lesson uses. `v` holds the values that the topic's `working` returned.
#let given = json("/given.json")
#let v = given.at("values", default: none)
#let concealed = given.at("concealed", default: false)
#let as-text = given.at("as_text", default: false)

// Colours go by the plots' roles: positive, negative, model, probe, good, bad, gold, muted.
#let colour(role) = if as-text { black } else { rgb(given.palette.at(role)) }
#let tinted(role, body) = text(fill: colour(role), body)

// A value as mathematics: 3, "0.25", "-1.2e-5", "47/200", "inf" or none.
#let num(x) = {
  if x == none { return $"undefined"$ }
  let s = str(x).replace("−", "-")
  let sign = if s.starts-with("-") { $-$ }
  s = s.trim("-", at: start)
  if s == "inf" { $sign oo$ } else if s.contains("/") {
    let (top, bottom) = s.split("/")
    $sign #top / #bottom$
  } else if s.contains("e") {
    let (mantissa, power) = s.split("e")
    $sign #mantissa times 10^(#power.replace("-", "−"))$
  } else { $sign #s$ }
}
#let is-negative(x) = x != none and (str(x).starts-with("-") or str(x).starts-with("−"))
// A value as a factor, in brackets if it is negative.
#let factor(x) = if is-negative(x) { $(#num(x))$ } else { num(x) }
// A value as a later term of a sum: "+ 2" or "− 2".
#let term(x) = if is-negative(x) { $class("binary", -) #num(str(x).trim(regex("[-−]"), at: start))$ } else { $class("binary", +) #num(x)$ }
#let tuple(xs) = $(#xs.map(num).join($,$))$
#let column(xs) = math.vec(delim: "[", ..xs.map(num))
#let matrix(rows) = math.mat(delim: "[", column-gap: 0.8em, ..rows.map(row => row.map(num)))

// A small table: a header row, then rows of content.
#let rows(header, ..body) = table(
  columns: header.len(), stroke: none, align: right + horizon, inset: (x: 0.5em, y: 0.35em),
  table.header(..header.map(strong)), table.hline(stroke: 0.5pt + colour("line")),
  ..body.pos().flatten(),
)

// Reasoning that gives an answer away.
#let answer(body) = if not concealed { body }

#let numbers-box(body) = block(
  width: 100%, inset: (x: 0.7em, y: 0.65em), radius: (right: 3pt), fill: colour("tint"),
  stroke: (left: 2pt + colour("accent")), body,
)

// The current numbers: `#now(() => [...])`. Everything that reads `v` goes inside one of these,
// which is left out when answers are concealed or there is no result. A lesson that is to be cut
// into blocks for slides keeps a mark for even an empty one, so that the others keep their names.
#let now(make) = {
  let body = if not concealed and v != none { make() }
  if given.at("in_blocks", default: false) { metadata(body) } else if as-text or body == none { body } else {
    numbers-box(body)
  }
}

// Whatever is wider than the column is scaled to fit it, and never clipped.
#let fitted(body) = layout(room => {
  let wanted = measure(body).width
  if wanted <= room.width { body } else {
    align(center, scale(room.width / wanted * 100%, reflow: true, box(width: wanted, body)))
  }
})

#let styled(body) = {
  set text(font: ("Libertinus Serif", "New Computer Modern Math"), fill: colour("ink"), lang: "en", region: "GB")
  set par(leading: 0.55em, spacing: 0.85em)
  show heading: set text(fill: colour("accent"), size: 0.8em)
  show heading: set block(above: 1.3em, below: 0.75em)
  show math.equation.where(block: true): fitted
  show table: fitted
  body
}
