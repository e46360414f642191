"""The picture for the topic `bayesian-regression`."""
