#import "lib.typ": *

#let mean(x) = math.overline(x)

#now(() => if v.growth != none [
  The $tau$ chosen on data sets of $m$ points:
  #align(center, rows(([$m$], [25%], [median], [75%]), ..v.growth.rows.map(row => row.map(x => $#num(x)$))))
  #if v.growth.power != none [The medians follow $tau prop m^p$, with $p = #num(v.growth.power)$.]
])

= A line for each query
To predict at a query $q$, give each point a weight $w_i$ and fit a line by *weighted least
squares*. The *bandwidth* $tau$ sets how fast the weight falls with distance:
$ w_i = exp(-(x_i - q)^2 / (2 tau^2)) $
$ J(theta) = sum_i w_i (y_i - theta_0 - theta_1 x_i)^2. $
The prediction is $theta_0 + theta_1 q$. The next query gets new weights and a new line. So the
method is *non-parametric*: it needs the whole training set for every prediction.

#now(() => if v.fit != none [
  #let f = v.fit
  With $q = #num(f.q)$ and $tau = #num(f.tau)$#if f.far [
    the largest weight is only $exp(-#num(f.log_largest))$. Dividing every weight by it leaves $theta$ as it was]:
  #align(center, rows(([$x_i$], [$y_i$], [$w_i$]), ..f.rows.map(row => row.map(x => $#num(x)$))))
  #if f.more > 0 [The other #f.more #if f.more == 1 [is] else [are] at least as far from $q$.]
])

#answer[
  = The weighted normal equations
  Give $X$ the rows $(1, x_i)$, and put the weights on the diagonal of $W$. Then
  $ nabla J = 2 X^top W (X theta - Y) = 0 $
  $ theta = (X^top W X)^(-1) X^top W Y. $
  The first equation puts the line through the weighted means $(mean(x), mean(y))$, and the second
  gives its slope:
  $ theta_1 = (sum_i w_i (x_i - mean(x))(y_i - mean(y))) / (sum_i w_i (x_i - mean(x))^2). $
  No weight is ever exactly 0, so two distinct $x$ are enough. As $tau -> 0$ the line joins the two
  nearest $x$, unless there is a tie. As $tau -> oo$ it is the ordinary least-squares line.
]

#now(() => if v.fit != none [
  #let (f, l) = (v.fit, v.fit.line)
  $ #matrix(f.XtWX) theta = #column(f.XtWY) $
  #if l == none [This matrix is singular, so the slope is not determined.] else [
    #if f.far [Rounded, this may look singular. The means and the slope are found without it.]
    $ mean(x) = #num(l.x_mean), quad mean(y) = #num(l.y_mean) $
    $ theta = #tuple(f.theta) $
    $ hat(y) & = mean(y) + theta_1 (q - mean(x)) \
      & = #num(l.y_mean) #term(l.slope) (#num(f.q) - #factor(l.x_mean)) \ & = #num(l.prediction) $
  ]
])

= Choosing the bandwidth
The training error cannot choose $tau$. With a tiny $tau$ the curve *overfits*: it passes through
every point (or the mean of those that share an $x$). *Hold-out cross-validation* fits on 70% of the
points, and takes the $tau$ with the least mean squared error on the other 30%.

#now(() => if v.holdout != none [
  #let h = v.holdout
  Fitting #h.counts.at(0) points and holding out #h.counts.at(1):
  #align(center, rows(
    ([], [$tau$], [error]),
    ([now], $#num(v.fit.tau)$, $#num(h.error)$),
    ([chosen], $#num(h.chosen)$, $#num(h.least)$),
  ))
])

#answer[
  = More data, smaller #text(size: 1.15em)[$tau$]
  Let $y = f(x)$ plus noise of variance $sigma^2$. At a fixed $tau$, more data takes the fit to the
  best line over a window of that width. Where $f$ bends, that line has a *bias* of about
  $tau^2 f''(q) slash 2$, however large the sample size $m$ is.

  The window holds a number of points proportional to $m tau$, and averaging them leaves a *variance*
  proportional to $sigma^2 slash (m tau)$. So for constants $a$ and $b$ the expected squared
  error is about noise + bias² + variance:
  $ E(tau) = sigma^2 + a tau^4 + (b sigma^2) / (m tau). $
  Setting $E'(tau) = 4 a tau^3 - b sigma^2 slash (m tau^2)$ to zero gives
  $ tau = ((b sigma^2) / (4 a m))^(1 slash 5) prop m^(-1 slash 5). $
  The best $tau$ shrinks, but slowly: 32 times the data halves it. The hold-out error estimates
  $E(tau)$, so the chosen $tau$ scatters about this trend.

  If $f$ is a straight line then $a = 0$, and the largest $tau$ is best at every $m$.
]
