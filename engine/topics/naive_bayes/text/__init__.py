"""Spam filtering with the multinomial and the Bernoulli event model."""
