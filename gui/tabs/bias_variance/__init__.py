"""The tab for bias and variance."""
