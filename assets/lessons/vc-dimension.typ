#import "lib.typ": *

#let VC = math.op("VC")
#let literal(i, bit) = if bit == "1" { $x_#(i + 1)$ } else { $not x_#(i + 1)$ }
#let conjunction(x) = $(#x.clusters().enumerate().map(((i, bit)) => literal(i, bit)).join($and$))$
#let weighted(w) = {
  let terms = w.enumerate().filter(((_, weight)) => weight != 0)
  if terms == () { return $0$ }
  for (place, (i, weight)) in terms.enumerate() {
    if weight < 0 { $-$ } else if place > 0 { $+$ }
    if calc.abs(weight) > 1 { $#calc.abs(weight)$ }
    $x_#(i + 1)$
  }
}

= Shattering
A hypothesis class $H$ _realises_ a labelling of $m$ points if some $h in H$ gives those labels. It
_shatters_ the points if it realises all $2^m$ ways of labelling them 0 or 1. Its _VC
(Vapnik–Chervonenkis) dimension_ is the size of the largest set that it shatters. To prove $VC(H) = d$, show _one_ set of
$d$ points that is shattered, and that _no_ set of $d + 1$ is.

#now(() => if not v.on_cube [
  #if v.m == 0 [There are no points yet.] else [
    Here #v.realisable of the $2^#v.m = #calc.pow(2, v.m)$ labellings are realised.
    #if v.shattered [So the set is shattered.] else [
      A largest shattered subset is ${#v.subset.map(num).join($,$)}$.
    ]

    #if v.obstacle != none [The labelling #v.labelling is impossible: #v.obstacle.] else if (
      v.separator == none
    ) [The labelling #v.labelling comes from a region that contains no point.] else [
      #let s = v.separator
      The labelling #v.labelling comes from this hypothesis, shown rounded: $h(x) = 1$ when
      #if v.hypotheses == "half-planes" [
        $ #num(s.at(0)) x_1 #term(s.at(1)) x_2 #term(s.at(2)) > 0. $
      ] else if v.hypotheses == "intervals" [
        $ #num(s.at(0)) <= x_1 <= #num(s.at(1)). $
      ] else [
        $ #num(s.at(0)) <= & x_1 <= #num(s.at(2)), \ #num(s.at(1)) <= & x_2 <= #num(s.at(3)). $
      ]
    ]
  ]
])

#let on-cube = [
  #answer[
    = All boolean functions
    An input of $n$ bits takes $2^n$ values. A function can give each of them either label, so
    $ abs(H_n) = 2^(2^n), quad VC(H_n) = 2^n. $
  ]
  #now(() => if v.on_cube [
    $ VC(H_#v.n) = 2^#v.n #if v.inputs != none [$= #v.inputs$] $
    $ abs(H_#v.n) = 2^(2^#v.n) #if v.functions != none [$= #v.functions$] $
    #if v.digits != none [That number has #v.digits digits.]
  ])
  #answer[
    _At least $2^n$:_ given any labels, write one AND for each input labelled 1, true there and
    nowhere else. The OR of those gives the labels, so the whole cube is shattered.

    _At most $2^n$:_ there are only $2^n$ distinct inputs.
  ]
  #now(() => if v.on_cube [
    Your truth table is the function
    #if v.ones == () [$ h(x) = 0. $] else [
      #let lines = v.ones.slice(0, calc.min(v.ones.len(), 8)).map(conjunction)
      $ h(x) = & #lines.join($ \ or & $) $
      #if v.ones.len() > 8 [and so on, with #v.ones.len() terms in all.]
    ]
  ])

  #answer[
    = Linear thresholds on the cube
    Now allow only $h(x) = 1$ when $w dot x >= t$. Suppose inputs $a, b$ are labelled 1 and $c, d$
    are labelled 0, with $a + b = c + d$, as in XOR. Then no weights can work, since
    $ 2 t <= w dot (a + b) = w dot (c + d) < 2 t. $
    The origin and the $n$ unit vectors are shattered: $t$ sets the label of the origin, and
    $w_i$ sets the label of unit vector $i$. Any $n + 2$ points split into two groups whose convex
    hulls meet (Radon's theorem), and no hyperplane separates those groups.
    So the VC dimension is $n + 1$.
  ]
  #now(() => if v.on_cube [
    #if v.thresholds != none [For $n = #v.n$ there are #v.thresholds threshold functions.]
    #if v.threshold == none [
      Yours is not a threshold function. Adding bit by bit,
      $ #v.conflict.at(0) + #v.conflict.at(1) = #v.conflict.at(2) + #v.conflict.at(3). $
    ] else [
      Yours is 1 exactly when
      $ #weighted(v.threshold.at(0)) >= #num(v.threshold.at(1)). $
    ]
  ])
]

#let proofs = (
  intervals: [
    *Intervals: 2.* Two distinct points are shattered. Of any three, an interval that contains the
    outer two contains the middle one.
  ],
  half-planes: [
    *Half-planes: 3.* The corners of a triangle are shattered. Of any four points, either one lies
    in the convex hull of the other three, or two of the segments joining them cross. A half-plane is
    convex, and so is the rest of the plane, so in both cases one labelling is impossible.
  ],
  rectangles: [
    *Rectangles: 4.* The corners of a diamond are shattered. Of any five points, pick a leftmost,
    a rightmost, a highest and a lowest. A rectangle that contains those contains all five, so it
    cannot label those 1 and the rest 0.
  ],
)

#let in-plane(first) = [
  #answer[
    = Classes in the plane
    #proofs.at(first)

    #for (name, proof) in proofs { if name != first { proof + parbreak() } }
  ]

  = Sauer's bound
  Sauer's lemma says that a class $H$ of VC dimension $d$ realises at most
  $ sum_(i = 0)^d binom(m, i) $
  labellings of any $m$ points. The largest number that $H$ can realise is called its _growth
  function_. The bound equals $2^m$ up to $m = d$, and after that it grows only like $m^d$. So a
  union bound over the labellings gives uniform convergence as the sample size $m$ grows, even when
  $H$ is infinite.
  #now(() => if not v.on_cube [
    With $d = #v.d$ and $m = #v.m$:
    $ #v.realisable <= #v.sauer_terms.map(num).join($+$) = #v.sauer_terms.sum() $
  ])
]

// Whichever half applies comes first.
#if concealed or v == none or v.on_cube [#on-cube #in-plane("intervals")] else [
  #in-plane(v.hypotheses) #on-cube
]
