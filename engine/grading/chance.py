"""How likely a cause is to reproduce a wrong answer by chance.

A slip that gives 3 explains little, since many wrong methods give 3. One that gives 0.80473
explains a lot. An answer is called explained only if the chances of all the causes that were tried
add up to at most `MAX_CHANCE`. `python -m benchmarks diagnoses` measures the rate that results.
"""

MAX_CHANCE = 0.02
# How far a slip must move some entry of a table to be sure, in units of the last digit typed:
# among other slips, and alone.
MIN_EFFECT, MIN_EFFECT_ALONE = 50, 10
