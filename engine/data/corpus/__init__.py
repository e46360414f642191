"""Labelled messages as bags of words, read from folders, zips and tables, or generated."""
