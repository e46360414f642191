"""Two classes and a few two-valued features, with copies: the homework's table, worked exactly."""
