"""Sentences and lessons reach exports, where there is nothing to drag or click."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
PROMPT = re.compile(r"(?<!a )\b(drag|click|press|hover|step forward)\b", re.IGNORECASE)


def test_no_sentence_or_lesson_has_a_prompt():
    texts = [path.read_text("utf-8") for path in ROOT.glob("assets/lessons/*.typ")]
    for path in ROOT.glob("engine/topics/*/*narration.py"):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        texts += [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    assert len(texts) > 1000
    assert not [line for text in texts for line in text.splitlines() if PROMPT.search(line)]
