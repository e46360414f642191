"""Judging a student's program from the arrays that it made. Nobody's code is run."""
