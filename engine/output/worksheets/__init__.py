"""Problem sheets with their keys, quizzes for Moodle and Canvas, and marking a class."""
