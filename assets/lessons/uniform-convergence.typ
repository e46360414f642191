#import "lib.typ": *

= Accurate at every sample size from _N_ on
A coin has bias $phi.alt$. At sample size $n$, that is after $n$ tosses, the share of heads is
$hat(phi.alt)_n$. This estimate _fails_ if it is outside the band $phi.alt plus.minus gamma$:
$ A_n = { abs(hat(phi.alt)_n - phi.alt) > gamma }. $
We want an $N$ with $P(A_N union A_(N+1) union dots.c) <= delta$. The guarantee is _uniform_: it
holds for all these $n$ at once.

#now(() => [
  For $gamma = #num(v.gamma)$ and $delta = #num(v.delta)$, the union bound gives $N = #num(v.N)$.
])

= 1. One sample size: Hoeffding's inequality
#answer[
  $ P(A_n) <= 2 e^(-2 gamma^2 n) = 2 r^n, quad r = e^(-2 gamma^2) < 1. $
]
#now(() => [
  $ r = #num(v.r), quad P(A_#v.start) <= #num(v.fixed_bound) $
  For one fixed $n$, this bound is at most $delta$ when
  $ n >= 1/(2 gamma^2) log 2/delta = #num(v.solved_fixed), quad n = #num(v.fixed_n) $
])
This bound covers a single sample size, chosen in advance. A mean that is inside the band can leave it again.

= 2. Every later _n_: the union bound
The probability that at least one of several events happens is at most the sum of their
probabilities. The events need not be independent.
#answer[
  Here that sum is a geometric series:
  $ P(union.big_(n >= s) A_n) <= sum_(n >= s) 2 r^n = (2 r^s) / (1 - r). $
]
#now(() => [
  From the starting toss $s = #v.start$:
  $ #num(v.fixed_bound) times #num(v.series) = #num(v.union_bound) $
])

#answer[
  = 3. Solve for _N_
  Make the sum at most $delta$, and take logarithms:
  $ N >= 1/(2 gamma^2) log 2/(delta (1 - e^(-2 gamma^2))). $
]
#now(() => [
  $ N >= 1/#num(v.rate) log (2 times #num(v.series))/(#num(v.delta)) = #num(v.solved) $
  The union bound is $#num(v.around.at(0))$ from $s = #(v.N - 1)$, and $#num(v.around.at(1))$ from
  $N = #num(v.N)$.
])

#answer[
  = 4. The big-O form
  Let $gamma, delta <= 1/2$. As $1 - e^(-x) >= x slash 2$ for $0 <= x <= 1$, we have
  $1 - e^(-2 gamma^2) >= gamma^2$. Also $2 slash delta <= 1 slash delta^2$. So the logarithm is at
  most $log(1 slash (delta gamma)^2)$, and
  $ N <= ceil(1/gamma^2 log 1/(delta gamma)) = O(1/gamma^2 log 1/(delta gamma)). $
  Compared with one fixed $n$, the union bound only puts a $gamma$ inside the logarithm.
]
#now(() => [$ N = #num(v.N), quad 1/gamma^2 log 1/(delta gamma) = #num(v.big_o) $])

= Why the union bound is loose
Hoeffding's bound must hold for every $phi.alt$. Also, a mean that is outside at $n$ is likely to
be outside at $n + 1$, so the sum counts the same coin many times.

#answer[
  So this $N$ is enough, but it need not be the least that works. Hoeffding's _maximal_ inequality is
  sharper than the union bound. It gives $P(union.big_(n >= s) A_n) <= 2 r^s$, so the sample size
  of step 1 already covers every later $n$.
]

The exact probability counts each coin once. Let $q_n (k)$ be the probability of staying inside up
to the horizon (the last toss), given $k$ heads in $n$ tosses. It is 0 if $n >= s$ and $k slash n$
is outside the band. Otherwise it is 1 at the horizon, and before that
$ q_n (k) = (1 - phi.alt) q_(n+1)(k) + phi.alt q_(n+1)(k + 1). $
The probability of leaving is $1 - q_0 (0)$.

#now(() => [
  #rows(
    ([Outside at], [Bound], [Exact]),
    ($n = #v.start$, $#num(v.fixed_bound)$, $#num(v.fixed_probability)$),
    ([some $n >= #v.start$], $#num(v.union_bound)$, if v.exact == none [computing…] else [$#num(v.exact)$]),
  )
  The exact value stops at $n = #v.horizon$. Larger $n$ can add at most $#num(v.beyond)$.
])
