"""A few lines of Python that reproduce a tab's numbers in a notebook."""

from pathlib import Path
from pprint import pformat
from textwrap import indent

from mlchalk.engine import topics
from mlchalk.engine.data.corpus.bag_of_words import Corpus

from .session import Snapshot


def python_script(snapshot: Snapshot, corpus_path: str | None = None) -> str:
    """An opened corpus is never spelt out: the script loads it from `corpus_path`, or by name."""
    topic, state = topics.load(snapshot.topic), snapshot.state
    start, dumped = topic.start(snapshot.example), state.dumped()
    arguments: dict[str, object] = {"preset": topic.example(snapshot.example).name}
    names = [name for name in dumped if getattr(state, name) != getattr(start, name)]
    data = topic.data_in_use(state)
    corpus = data and getattr(state, data[0])
    if data and not isinstance(corpus, Corpus):  # a corpus that is not in use stays out too
        names = [name for name in names if name == data[0] or name not in topic.data_kinds]
    elif isinstance(corpus, Corpus) and corpus.is_private:
        arguments["data"] = corpus_path or corpus.name
        chosen = corpus.columns.saved().items()
        if columns := {key: value for key, value in chosen if value not in (None, ())}:
            arguments["columns"] = columns
        arguments |= {k: str(v) for k, v in vars(corpus.columns).items() if isinstance(v, Path)}
        names = [name for name in dumped if name not in topic.data_kinds]  # loading resets some
    differing = {name: dumped[name] for name in names if name not in state.private_settings()}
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
