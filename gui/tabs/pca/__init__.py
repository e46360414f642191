"""The tab for principal component analysis."""
