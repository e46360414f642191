"""A few lines of Python that reproduce a tab's numbers in a notebook."""

from pprint import pformat
from textwrap import indent

from mlchalk.engine import topics

from .chalk_file import Snapshot


def python_script(snapshot: Snapshot, data: str | None = None) -> str:
    """`data` is a path to load in place of spelling the data out, for a corpus."""
    topic = topics.load(snapshot.topic)
    start = topic.start(snapshot.example)
    arguments: dict[str, object] = {"preset": topic.example(snapshot.example).name}
    differing = {
        name: dumped
        for name, dumped in snapshot.state.dumped().items()
        if getattr(snapshot.state, name) != getattr(start, name)
    }
    if data and topic.data:
        arguments["data"] = data
        differing = {
            name: v for name, v in snapshot.state.dumped().items() if name != topic.data[0]
        }
    # Every value is written as a literal, so a user's text stays text.
    lines = [
        f"{name}={pformat(v, compact=True, sort_dicts=False)},"
        for name, v in (arguments | differing).items()
    ]
    listed = indent("\n".join([f"{topic.name!r},", *lines]), "    ")
    return (
        "from mlchalk.engine import solve\n\n"
        f"result = solve(\n{listed}\n)\n"
        "for name, value in result.values().items():\n"
        "    print(name, value)\n"
    )
