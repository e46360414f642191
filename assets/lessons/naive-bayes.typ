#import "lib.typ": *

// Terms set `across` to a line, with `between` joining them.
#let wrapped(terms, between, across) = terms.chunks(across).map(line => line.join(between)).join($\ & #between$)
#let power(base, times) = if times == 1 { num(base) } else if base.contains(regex("[/e]")) { $(#num(base))^#times$ } else { $#num(base)^#times$ }
#let score(y, name: none) = {
  let p = v.products.at(y)
  let y = if name == none { y } else { text(name) }
  let factors = wrapped(p.factors.map(f => power(..f)), $times$, 5)
  let gap = if p.factors.len() > 4 { $\ &$ }
  $ q_#y = & #factors #gap #if p.exact { $=$ } else { $approx$ } #num(p.value) $
}
#let row() = if v.row.len() <= 6 { tuple(v.row) } else { v.row.chunks(4).map(c => c.map(str).join()).join(" ") }

#let estimated(e, class) = $ P(#text(e.event) | #text(class)) = (#e.count + #num(e.alpha)) / (#e.total + #e.choices times #num(e.alpha)) = #num(e.value) $
#let form = if v == none { "binary" } else { v.form }

#let binary() = [
= The decision rule
Naive Bayes assumes that the features are _conditionally independent_ given the class: once $Y$ is
known, one feature says nothing more about the others. So it scores each class by its _prior_
times one factor for each feature,
$ q_y = P(Y = y) product_i P(X_i = x_i | Y = y), $
and predicts $f(x) = 1$ if $q_1 > q_0$, and 0 otherwise. The _posterior_ is $q_1 slash (q_1 + q_0)$.

#now(() => [
  For the row $x = #row()$:
  #score(1)
  #score(0)
  #if v.note == "impossible" [
    Both are 0. This row never occurs, so it has no posterior and adds no error.
  ] else [
    $ P(Y = 1 | x) = q_1 / (q_1 + q_0) = #num(v.posterior) $
    #if v.note.contains("tie") [A tie, so] else [So] $f(x) = #v.prediction$.
  ]
])

= The error rate
An example is misclassified when its label is not $f(x)$. Add up those _joint_ probabilities:
$ "error" = sum_x P(x, Y != f(x)). $
If the features really are conditionally independent, then $P(x, y) = q_y$. Each row then adds the smaller of its two
products, and no rule can do better. This least error is the _Bayes error_.

#now(() => {
  let is-fraction = str(v.error).contains("/")
  let sum = if v.shares.len() > 0 { $#wrapped(v.shares.map(num), $+$, 4) \ = &$ }
  let relation = if v.error_exact { $=$ } else { $approx$ }
  $ "error" = & #sum #num(v.error) #if is-fraction { $#relation #num(v.error_decimal)$ } $
})

#answer[
  = A copy is counted again
  Take logarithms. The rule adds up one piece of evidence from each column, and asks whether the
  total, the _log-odds_, is above 0. With $c_i$ copies of feature $i$,
  $ log q_1 / q_0 = log (P(Y = 1)) / (P(Y = 0)) + sum_i (1 + c_i) thin e_i, $
  $ e_i = log (P(x_i | Y = 1)) / (P(x_i | Y = 0)). $
  But a copy is not conditionally independent of its original: given the original, it is certain. Its true
  factor is 1, so the true log-odds has each $e_i$ once, and the true $P(x, y)$ is as it was. Where
  the two sums differ in sign the row flips, and adds its _larger_ joint probability to the error.
]

#now(() => if v.note != "impossible" [
  #let terms = v.copies.zip(v.terms.slice(1)).map(((c, e)) => if c == 0 { factor(e) } else { $#(c + 1) times #factor(e)$ })
  For $x = #row()$:
  $ log q_1 / q_0 = & #wrapped((num(v.terms.first()), ..terms), $+$, 3) \ = & #num(v.log_odds) $
  #if v.copies.sum() > 0 [
    With each feature once it is $#num(v.true_log_odds)$#if v.note.contains("flipped") [: the row has flipped].
  ]
])

#answer[
  = Logistic regression shares the weight
  Logistic regression does not assume conditional independence. It chooses all its weights together, to minimise
  the expected cross-entropy of $sigma(b + w^top x)$. With $x_3 = x_2$ its score is
  $ b' + w'_1 x_1 + (w'_2 + w'_3) x_2. $
  These are the same functions as without the copy, so the same one is best:
  $ b' = b, quad w'_1 = w_1, quad w'_2 + w'_3 = w_2. $
  Its predictions, and so its error, do not change. Only the sum is determined, so every split of
  $w_2$ is equally good. The two columns
  have equal gradients, so gradient descent from zero splits it evenly. With a penalty the equality is only
  approximate, since a shared weight costs less.

  The true log-odds is linear in $x$, so the best fit equals it:
  $ w_i = log (P(X_i = 1 | Y = 1) thin P(X_i = 0 | Y = 0)) / (P(X_i = 1 | Y = 0) thin P(X_i = 0 | Y = 1)). $
  Naive Bayes gives this whole weight to every copy.
]

#now(() => [
  #if not v.has_minimum [
    A probability of 0 or 1 makes some row certain, so the loss has no minimum. These are the
    limits: $oo$ grows without bound, and an undefined value is one that the loss does not determine.
  ] else if v.steps == none [
    These probabilities are too extreme to fit in floating point, so this is the exact optimum.
  ] else [Fitted to the table by Newton's method, from zero:]
  #rows(
    ([], [Alone], [Columns], [Each]),
    ..v.copies.enumerate().map(((i, c)) => ($w_#(i + 1)$, num(v.alone.at(i)), [#(c + 1)], num(v.each.at(i)))),
  )
  $ b = #num(v.b), quad "error" = #num(v.logistic_error) $
])

= Estimating the table from data
The prior is the share of rows in class 1. If $m$ rows of class $y$ have a value for feature $i$,
and $k$ of those values are 1, then
$ P(X_i = 1 | Y = y) = (k + alpha) / (m + 2 alpha). $
With $alpha = 0$ this is the maximum likelihood estimate, and a value that was never seen in a class
rules that class out. _Laplace smoothing_, $alpha > 0$, prevents that. Real features are seldom
conditionally independent, so the error on the rows can differ from the table's error rate.

#now(() => if v.data != none [
  #let d = v.data
  $ P(Y = 1) = #d.positives / #d.rows $
  $ P(X_#v.feature = 1 | Y = 1) = (#d.ones + #num(d.alpha)) / (#d.present + 2 times #num(d.alpha)) = #num(d.estimate) $
  #if d.edited [The table has been edited since, and the rows are classified with the edited table.]
  $ "error on the rows" = #d.wrong / #d.rows = #num(d.error) $
])
]

#let categorical() = [
= Any number of values and classes
Naive Bayes assumes that the features are _conditionally independent_ given the class. It scores
each class $y$ by its _prior_ times one factor for each feature, and predicts the largest:
$ q_y = P(y) product_i P(X_i = x_i | y), quad P(y | x) = q_y / (sum_c q_c). $
A feature whose value is unknown is summed out, which leaves a factor of 1. A long product is too
small for a computer, so programs add the logarithms.

#now(() => if form == "categorical" [
  For $x$ = (#v.x)#if v.missing > 0 [, with #v.missing unknown]:
  #for (y, _) in v.products.enumerate() { score(y, name: v.classes.at(y)) }
  #if v.note == "impossible" [Every product is 0, so this $x$ has no posterior.] else [
    #rows(
      ([Class], $log q_y$, $P(y | x)$),
      ..v.classes.enumerate().map(((y, name)) => ([#name], num(v.logs.at(y)), num(v.posteriors.at(y)))),
    )
    #if v.classes.len() < v.class_count [These are the #v.classes.len() likeliest of #v.class_count classes.]
    #if v.note == "tie" [A tie goes to the first class, so the] else [The] prediction is *#v.prediction*.
  ]
])

= Smoothing a feature with V values
The prior is the class's share of the rows. If $m$ rows of class $y$ have a value for feature $i$,
and $k$ of those values are $v$, then
$ P(X_i = v | y) = (k + alpha) / (m + V alpha). $
_Laplace smoothing_ adds $alpha$ to each of the $V$ counts, so the total gains $V alpha$. With
$alpha = 0$, a value that was never seen in a class rules that class out.

#now(() => if form == "categorical" [
  #if v.estimate != none { estimated(v.estimate, v.prediction) } else [This table is typed, so nothing is estimated.]
  #if v.error == none [There are too many values of $x$ to list them all.] else [
    If the table is the true distribution, the error rate is the _Bayes error_:
    $ 1 - sum_x max_y q_y = #num(v.error) $
  ]
])
]

#let messages() = [
= Text: two event models
A message is a _bag of words_: word $w$ of a dictionary of $V$ words occurs $x_w$ times. Other
tokens are ignored. Naive Bayes predicts the class with the larger product $q_y$.

In the _multinomial_ model each token is drawn independently, given the class. If $k$ of the $N$
training tokens of class $y$ are $w$,
$ q_y = P(y) product_w P(w | y)^(x_w), quad P(w | y) = (k + alpha) / (N + V alpha). $
In the _Bernoulli_ model each word is present or absent. If $k$ of the $m$ messages of class $y$
have $w$, then #box($P(w | y) = (k + alpha) slash (m + 2 alpha)$), and
$ q_y = P(y) product_(w "present") P(w | y) product_(w "absent") (1 - P(w | y)). $
Without the _Laplace smoothing_ $alpha$, one word that a class never had would make its $q_y$ zero.

#now(() => if form == "text" [
  In the #if v.bernoulli [Bernoulli] else [multinomial] model:
  $ P("spam") = #v.sizes.at(1) / #v.sizes.sum() $
  #estimated(v.estimates.at(1), "spam")
  #estimated(v.estimates.at(0), "ham")
])

= One message, word by word
The products are too small for a computer, so add logarithms. The _log-odds_
#box($log(q_"spam" slash q_"ham")$) has a term for the prior, and each word adds its _log ratio_
$ log (P(w | "spam")) / (P(w | "ham")). $
The _most telling_ words are those whose ratio is furthest from 1. Words are not really
independent, so their evidence is counted too often, and the posterior is too near 0 or 1.

#now(() => if form == "text" [
  #if v.products.len() > 0 { score(1, name: "spam"); score(0, name: "ham") }
  #rows(
    ([Term], [Log ratio]),
    ([prior], num(v.prior)),
    ..v.names.zip(v.terms).map(((name, value)) => ([#name], num(value))),
    ..if v.other_count > 0 { (([#v.other_count more], num(v.others)),) },
    ..if v.bernoulli { (([absent words], num(v.absent)),) },
    ([*log-odds*], num(v.log_odds)),
  )
  #if v.impossible [Both products are 0, so there is no posterior.] else [
    $ P("spam" | x) = 1 / (1 + e^(-"log-odds")) = #num(v.posterior) $
  ]
])
]

#if form == "binary" { binary() }
#if form != "text" { categorical() }
#if form != "categorical" { messages() }
