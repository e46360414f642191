#import "lib.typ": *
#import "formula.typ": formula

#let view = if concealed or v == none { none } else { v.view }
#let nth(letter, i) = $#letter^((#i))$

// `formula` sets a function's name upright, as for exp. An unknown's name is a variable.
#let unknowns = ("K": $K$, "K₁": $K_1$, "K₂": $K_2$, "f": $f$)
#show math.op: it => unknowns.at(it.text.at("text", default: ""), default: it)

// The letter for the whole formula: K, or F where the formula has unknowns.
#let whole() = symbol(v.symbol)

#let typed() = [
  $ #whole() (x, z) = #formula(v.formula) #if v.sigma != none { $, quad sigma = #num(v.sigma)$ } $
]

#let stand-ins() = v.stand_ins.map(((name, tree)) => {
  let arguments = if name == "f" { $(x)$ } else { $(x, z)$ }
  box($#unknowns.at(name) #arguments = #formula(tree)$)
}).join(", ", last: " and ")

// A line of a proof with its reason at the right, or beneath if there is no room.
#let beside(body, why) = layout(room => {
  if measure(body).width + measure(why).width + 8pt < room.width [#body #h(1fr) #why] else {
    grid(columns: 1fr, row-gutter: 0.4em, fitted(body), align(right, fitted(why)))
  }
})

#let proof() = [
  #tinted("good")[*Proved valid*#if v.stand_ins != () [ for every choice of the unknowns]#if not v.always_defined [ wherever it has a value].] Each line is a kernel:
  #for (i, line) in v.proof.enumerate(start: 1) {
    let detail = if line.rule == "feature" [, with $f(x) = #formula(line.detail)$]
    let width = if line.rule == "gaussian" [, with $sigma^2 = #formula(line.detail)$]
    let body = [#str(i).#h(0.5em) #box($display(#formula(line.kernel))$)]
    let why = text(size: 0.9em, tinted("muted")[#line.reason#detail#width])
    if as-text [#body: #why #parbreak()] else { block(spacing: 0.75em, beside(body, why)) }
  }
  #if v.more_lines [The rest of the proof is in Numbers.]
]

#let refutation(w) = [
  #tinted("bad")[*Refuted.*]
  #if v.stand_ins != () [Choose #stand-ins().]
  #if "points" not in w [
    On the #w.count points and the $v$ listed in Numbers, $v^top #whole() v = #num(w.form) < 0$.
  ] else if w.fault == "undefined" [
    It has no value at $x = #tuple(w.points.at(0))$, $z = #tuple(w.points.at(1))$.
  ] else [
    #if w.rows == () [The search found] else [Take your #if w.count == 1 [point] else [points] #w.rows.map(str).join(", ", last: " and "):]
    #w.points.map(p => box(tuple(p))).join(", ", last: " and ").
    #if w.fault == "asymmetric" [
      $ #whole() = #matrix(w.K) != #whole()^top $
    ] else [
      $ #whole() = #matrix(w.K) $
      $ v = #tuple(w.v), quad v^top #whole() v = #num(w.form) < 0 $
    ]
  ]
]

#let test = [
  = Is it a kernel?
  A valid (Mercer) kernel is an inner product $phi.alt(x)^top phi.alt(z)$ for some _feature map_
  $phi.alt$, which may be infinite-dimensional.
  #now(() => if view in ("test", "taylor") [
    #typed()

    #if v.witness != none { refutation(v.witness) } else if v.proof != () { proof() } else if v.status == "searching" [
      Searching for a counterexample…
    ] else if v.status == "not proved" [
      #tinted("gold")[*Not proved.*] The closure rules give no proof, and none of the stand-ins that
      were tried gave a counterexample. It may or may not be valid.
    ] else [
      #tinted("gold")[*No counterexample found*] on #v.tried sets of points. That is not a proof: the
      next set might fail. The closure rules give no proof either, but it may still be valid.
    ]
    #if v.stand_ins != () and v.witness == none [

      The pictures and numbers use #stand-ins().
    ]
  ])

  = Points can refute
  The _Gram matrix_ (or kernel matrix) of points $nth(x, 1), ..., nth(x, m)$ has $K_(i j) = K(nth(x, i), nth(x, j))$. For a
  kernel it is symmetric, and for every vector $v$
  $ v^top K v = norm(sum_i v_i thin phi.alt(nth(x, i)))^2 >= 0. $
  A symmetric matrix with this property is called _positive semidefinite_. Equivalently, it has no
  negative eigenvalue. Some of its entries may still be negative.
  #answer[
    Mercer's theorem is the converse: if the Gram matrix is positive semidefinite on _every_ finite
    set of points, the function is a kernel. So one set can refute it, but tests cannot prove it.
  ]
  #now(() => if view == "test" [
    #if v.smallest != none [
      On your points the smallest eigenvalue is #box(num(v.smallest)), and rounding can have moved it
      by #box(num(v.rounding)) at most.
    ]
    #if v.not_computed != none [Not computed: #v.not_computed.]
  ])

  = Closure rules can prove
  Let $A$ and $B$ be kernels, with features $a$ and $b$. These are kernels too:
  - $x^top z$, with $phi.alt(x) = x$; and a constant $c >= 0$, with $phi.alt(x) = sqrt(c)$.
  - $f(x) f(z)$ for any real $f$, with $phi.alt = f$.
  - The sum $A + B$: stack $a$ and $b$ into one vector.
  - The product $A B$: take every $a_k (x) b_l (x)$ as a feature. Each power $A^2, A^3, ...$ is such a product.
  #answer[So are $exp(A)$ and the Gaussian, each proved here in its own section.]
  A difference, a square root or a logarithm of kernels is not always a kernel.

  = Claims about every kernel
  In a formula, $K$, $K_1$ and $K_2$ stand for _any_ valid kernels, and $f$ for any real function.
  The whole formula is then called $F$.
  - To prove that $F$ is always a kernel, use only the closure rules and the validity of $K$, $K_1$
    and $K_2$. Examples prove nothing.
  - To refute it, one counterexample is enough: choose concrete valid kernels, and then points
    whose Gram matrix is not positive semidefinite.
  #answer[
    For example, $K_1 = 0$ and $K_2 = 1$ are valid, but $K_1 - K_2 = -1$ is not. Other choices, such
    as #box($K_1 = K_2$), do give a kernel. So “refuted” means “not always valid”.
  ]
  A picture needs concrete kernels, so the tab uses _stand-ins_ and names them.
]

#let taylor = [
  = The exponential of a kernel
  Let $K$ be a kernel, and take a _partial sum_ of the Taylor series of $exp(K)$:
  $ K_i (x, z) = sum_(j = 0)^i K(x, z)^j / j!. $
  #now(() => if view == "taylor" [
    #if v.stand_ins != () [Here $K$ is the whole formula $F$, with #stand-ins().]
    At the probe and $z$, $K = #num(v.K)$:
    $ K_#v.order &= #num(v.terms.first()) #v.terms.slice(1).map(term).join() #if v.order > 3 { $+ dots.c$ } \
      &= #num(v.sum), quad exp(K) = #num(v.limit) $
    #if v.least != none [
      The smallest eigenvalue is #box(num(v.least.at(0))) for $K_#v.order$ and #box(num(v.least.at(1))) for $exp(K)$.
    ]
  ])
  #answer[
    + $K^0 = 1$ is a constant, and each further $K^j$ is a product of kernels. The powers are taken
      entry by entry, and are not powers of the matrix.
    + Each $1 slash j!$ is positive, so $K_i$ is a sum of kernels. On any points, for any $v$, its Gram
      matrix has $v^top K_i v >= 0$.
    + Each entry of $K_i$ tends to that of $exp(K)$, and $v^top K_i v$ is a finite sum of entries, so
      $ v^top exp(K) thin v = lim_(i -> oo) v^top K_i v >= 0, $
      since a limit of numbers $>= 0$ is $>= 0$.
    + $exp(K)$ is symmetric because $K$ is. So each of its Gram matrices is positive semidefinite,
      and by Mercer's theorem it is a kernel.
    The same argument works for any convergent series with coefficients $>= 0$, such as sinh and cosh.
  ]
]

#let gaussian = [
  = The Gaussian kernel
  $ K(x, z) = exp(-norm(x - z)^2 slash sigma^2) $
  #answer[
    Since $norm(x - z)^2 = norm(x)^2 - 2 x^top z + norm(z)^2$,
    $ K(x, z) = f(x) dot f(z) dot exp(2 x^top z slash sigma^2), $
    where $f(u) = exp(-norm(u)^2 slash sigma^2)$.
  ]
  #now(() => if view == "gaussian" [
    $ x = #tuple(v.x), quad z = #tuple(v.z) $
    $ f(x) &= exp(-#num(v.lengths.at(0)) slash #num(v.sigma2)) = #num(v.factors.at(0)) \
      f(z) &= exp(-#num(v.lengths.at(1)) slash #num(v.sigma2)) = #num(v.factors.at(1)) \
      e^(2 x^top z slash sigma^2) &= exp(2 dot #factor(v.dot) slash #num(v.sigma2)) = #num(v.factors.at(2)) \
      K(x, z) &= exp(-#num(v.lengths.at(2)) slash #num(v.sigma2)) = #num(v.value) $
  ])
  #answer[
    + $f(x) f(z)$ is a kernel, with the one feature $f$.
    + $x^top z$ is a kernel and $2 slash sigma^2 > 0$, so $2 x^top z slash sigma^2$ is one, and so is its
      exponential.
    + A product of kernels is a kernel.
    The exponential rule cannot be used on $-norm(x - z)^2$ directly, since that is not a kernel.

    The series of the third factor has every power of $x^top z$, so the feature map is
    infinite-dimensional.
  ]
]

#let three = [
  = Three points, any inner products
  Given different points $nth(x, 1), nth(x, 2), nth(x, 3)$ and any vectors
  $nth(z, 1), nth(z, 2), nth(z, 3)$, we want a kernel with
  $ K(nth(x, i), nth(x, j)) = (nth(z, i))^top nth(z, j). $
  #now(() => if view == "three" {
    if v.gram == none [Two of the $x$ are equal while their $z$ differ, so there is none.] else [
      #for i in range(3) [$ phi.alt#tuple(v.inputs.at(i)) = #tuple(v.targets.at(i)) $]
      $ K = #matrix(v.gram) $
    ]
  })
  #answer[
    Every function $phi.alt$ makes a kernel $phi.alt(u)^top phi.alt(v)$, so any with
    $phi.alt(nth(x, i)) = nth(z, i)$ will do. The simplest is $0$ everywhere else. A continuous one is
    $ phi.alt(u) = sum_i b_i (u) thin nth(z, i), $
    $ b_i (u) = max(0, 1 - norm(u - nth(x, i))^2 slash r_i^2)^2, $
    where the radius $r_i$ reaches no further than the nearest other $x$. Then $b_i$ is $1$ at
    $nth(x, i)$ and $0$ at the other two.

    The $x$ must differ. If $nth(x, 1) = nth(x, 2)$, then
    $norm(nth(z, 1) - nth(z, 2))^2 = K_11 - 2 K_12 + K_22 = 0$.
  ]
  #now(() => if view == "three" and v.gram != none [
    $ r = #tuple(v.radii) $
    At the probe $u = #tuple(v.x)$:
    $ b(u) = #tuple(v.bumps) $
    $ phi.alt(u) = #tuple(v.features) $
  ])
]

// The section for the picture on show comes first.
#let sections = (test: test, taylor: taylor, gaussian: gaussian, three: three)
#sections.pairs().sorted(key: ((name, _)) => int(name != view)).map(pair => pair.last()).join()
