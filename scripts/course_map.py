"""Write docs/course-map.md from the examples' own tags: python -m scripts.course_map."""

from mlchalk.engine import topics
from scripts.environment import ROOT

PAGE = ROOT / "docs" / "course-map.md"
QUESTIONS = {
    "Homework 1a": "w and b from the dual solution",
    "Homework 1b": "The dual with a kernel",
    "Homework 1c(1)": "When a point is labelled +1",
    "Homework 1c(2)": "The cost of a decision through φ",
    "Homework 1c(3)": "The cost of a decision through K",
    "Homework 2a": "The Naive Bayes prediction table",
    "Homework 2b": "Its error rate",
    "Homework 2c(i)": "The error rate with a copied feature",
    "Homework 2c(ii)": "Why the copy hurts",
    "Homework 2c(iii)": "Logistic weights with the copy",
    "Homework 2c(iv)": "Whether logistic regression suffers too",
    "Homework 3.2": "Bags of words, and the top three words",
    "Homework 3.4a": "The update rules",
    "Homework 3.4b": "Loss curves and norms by step size",
    "Homework 3.4c": "Curves, norms and test loss with a penalty",
    "Homework 4": "The hinge loss of a correct point, and the mistake bound",
    "Midterm 1a": "When a GLM's log-likelihood is concave",
    "Midterm 1b": "The Gaussian case",
    "Midterm 2": "The MAP estimate in closed form",
    "Midterm 3a": "The exponential of a kernel",
    "Midterm 3b": "The Gaussian kernel",
    "Midterm 4a": "The one-class dual",
    "Midterm 4b": "Training and testing with a kernel",
    "Midterm 4c": "The one-coordinate update",
    "Midterm 5": "A running mean that stays accurate",
    "Midterm 6a": "GDA with two covariances",
    "Midterm 6b": "The kernel perceptron's mistakes",
    "Midterm 6c": "A kernel through three given points",
    "Midterm 6d": "Newton's method on a quadratic",
    "Midterm 6e": "The size and VC dimension of all boolean functions",
    "Midterm 6f": "Whether C matters on separable data",
    "Midterm 6g": "The chosen bandwidth as data grows",
    "Midterm 6h": "Forward search, backward search or the filter",
}
_OPENING = """# Where each course question is

"Homework" is homework 3 of Carnegie Mellon's 18-661 (2020), and "Midterm" is the practice midterm
of Stanford's CS229 (2009). Choose the example at the top of its tab, or start on it with
`mlchalk --topic TOPIC --preset EXAMPLE`. `python -m scripts.course_map` writes this page.

| Question | About | Topic | Examples |
|---|---|---|---|
"""


def page() -> str:
    rows = []
    for question, about in QUESTIONS.items():
        for name in topics.CATALOGUE:
            homes = [each for each in topics.load(name).examples if question in each.course]
            if homes:
                listed = "; ".join(f"{each.title} (`{each.name}`)" for each in homes)
                rows.append(f"| {question} | {about} | `{name}` | {listed} |\n")
    return _OPENING + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
