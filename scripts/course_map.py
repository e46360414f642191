"""Write docs/course-map.md from the questions and the examples: python -m scripts.course_map."""

from mlchalk.engine import topics
from mlchalk.engine.course import PAPERS, questions
from scripts.environment import ROOT

PAGE = ROOT / "docs" / "course-map.md"
_OPENING = """# Where each course question is

"Homework" is homework 3 of Carnegie Mellon's 18-661 (2020), and "Midterm" is the practice midterm
of Stanford's CS229 (2009). "Further" questions cover the rest of a first course. Answer a part in
the window's course view, or with `mlchalk check PART --answer TEXT`. Explore an example with
`mlchalk --topic TOPIC --preset EXAMPLE`. `python -m scripts.course_map` writes this page.

| Question | About | Parts | Topic | Examples |
|---|---|---|---|---|
"""


def page() -> str:
    rows = []
    for question in (each for name in PAPERS for each in questions.paper(name)):
        topic = topics.load(question.parts[0].topic)
        parts = ", ".join(f"`{part.name}` ({part.form})" for part in question.parts)
        named = [each.name for each in topic.examples if question.heading in each.course]
        examples = ", ".join(f"`{name}`" for name in named or [question.parts[0].example])
        rows.append(
            f"| {question.heading} | {question.title} | {parts} | `{topic.name}` | {examples} |\n"
        )
    return _OPENING + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
