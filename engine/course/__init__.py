"""The questions of the course's two papers. Their words and answers are in `assets/course`."""
