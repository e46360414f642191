"""What the commands print: aligned tables or one JSON object."""

import json
from argparse import Namespace
from typing import Any

from mlchalk.engine.core.tables import Table
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.engine.output.table_formats import aligned, plain_json

_FIELDS = (
    "verdict",
    "causes",
    "candidates",
    "untried",
    "wrong_entries",
    "first_wrong_line",
    "parts_at",
    "read_as",
    "message",
)


def as_json(value: dict[str, Any]) -> str:
    return json.dumps(plain_json(value), allow_nan=False)


def listing(args: Namespace, *tables: Table) -> str:
    if not args.json:
        return "\n".join(map(aligned, tables)).rstrip()
    return as_json(
        {
            t.title: [dict(zip(map(str.lower, t.header), row, strict=True)) for row in t.rows]
            for t in tables
        }
    )


def diagnosis(args: Namespace, found: Diagnosis, settings: str, right: Any, shown: str) -> str:
    """`right` is the right answer and `shown` is its text, which only --reveal prints."""
    if args.json:
        answer = {"answer": right} if args.reveal else {}
        return as_json({field: getattr(found, field) for field in _FIELDS} | answer)
    lines = [
        settings and f"Checked at {settings}",
        found.read_as and f"Read as {', '.join(found.read_as[:24])}",
        found.message,
        args.reveal and f"The answer is {shown}.",
    ]
    return "\n".join(str(line) for line in lines if line)
