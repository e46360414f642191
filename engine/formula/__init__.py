"""The one language of typed maths: numbers, answers, kernels and log-partition functions."""
