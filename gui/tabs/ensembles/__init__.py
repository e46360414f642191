"""The tab on ensembles."""
