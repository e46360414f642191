"""Practice: problems and predictions beside a tab, the mock exam, and the student's record."""
