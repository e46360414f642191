"""What leaves the program: saved files, reports, worksheets, tables and typeset lessons."""
