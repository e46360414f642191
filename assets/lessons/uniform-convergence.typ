#import "lib.typ": *

= Accurate from toss _N_ on, for good
After $n$ tosses of a coin with bias $phi.alt$, the share of heads is $hat(phi.alt)_n$. Toss $n$
_fails_ if that is outside the band:
$ A_n = { abs(hat(phi.alt)_n - phi.alt) > gamma }. $
We want an $N$ with $P(A_N union A_(N+1) union dots.c) <= delta$.

#now(() => [
  For $gamma = #num(v.gamma)$ and $delta = #num(v.delta)$, $N = #num(v.N)$ will do.
])

= 1. One toss: Hoeffding
#answer[
  $ P(A_n) <= 2 e^(-2 gamma^2 n) = 2 r^n, quad r = e^(-2 gamma^2) < 1. $
]
#now(() => [
  $ r = #num(v.r), quad P(A_#v.start) <= #num(v.fixed_bound) $
  One fixed $n$ needs $2 r^n <= delta$:
  $ n >= 1/(2 gamma^2) log 2/delta = #num(v.solved_fixed), quad n = #num(v.fixed_n) $
])
Hoeffding's bound covers one toss, chosen in advance. A mean that is inside the band can leave it again.

= 2. Every later toss: the union bound
The chance that some event happens is at most the sum of their chances, independent or not.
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
  The bound is $#num(v.around.at(0))$ from toss #(v.N - 1), and $#num(v.around.at(1))$ from
  $N = #num(v.N)$.
])

#answer[
  = 4. The big-O form
  Let $gamma, delta <= 1/2$. As $1 - e^(-x) >= x slash 2$ for $0 <= x <= 1$, we have
  $1 - e^(-2 gamma^2) >= gamma^2$. Also $2 slash delta <= 1 slash delta^2$. So the logarithm is at
  most $log(1 slash (delta gamma)^2)$, and
  $ N <= ceil(1/gamma^2 log 1/(delta gamma)) = O(1/gamma^2 log 1/(delta gamma)). $
  Covering all $n$ has only put a $gamma$ inside the logarithm.
]
#now(() => [$ N = #num(v.N), quad 1/gamma^2 log 1/(delta gamma) = #num(v.big_o) $])

= Why the bound is loose
Hoeffding's bound must hold for every $phi.alt$. And a coin that is outside at one toss is likely
to be outside at the next, so the sum counts it many times.

The exact chance counts each coin once, at its last toss outside. Let $q_n (k)$ be the chance of
staying inside up to the horizon, given $k$ heads after $n$ tosses. Work back from the horizon,
with $q_(n+1)$ taken as 0 outside the band:
$ q_n (k) = (1 - phi.alt) q_(n+1)(k) + phi.alt q_(n+1)(k + 1). $
Then add $P(k "heads in" n) q_n (k)$ over all $n >= s$ and all $k$ outside the band.

#now(() => [
  #rows(
    ([Outside at], [Bound], [Exact]),
    ([toss #v.start], $#num(v.fixed_bound)$, $#num(v.fixed_probability)$),
    ([any from #v.start], $#num(v.union_bound)$, if v.exact == none [working…] else [$#num(v.exact)$]),
  )
  The exact figure stops at toss #v.horizon. Later tosses can add at most $#num(v.beyond)$.
])
