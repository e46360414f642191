"""The questions of the course's two papers, and a third paper of further ones.

Their words and answers are in `assets/course`.
"""

PAPERS = {"homework": "Homework", "midterm": "Midterm", "further": "Further"}
