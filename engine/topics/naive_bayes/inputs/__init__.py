"""What Naive Bayes is given: a two-valued table, a many-valued table, or rows of data."""
