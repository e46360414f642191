"""`mlchalk topics`: the list of topics, or what one of them has."""

from argparse import Namespace

from mlchalk.engine import topics
from mlchalk.engine.core.tables import Table

from .printing import listing


def list_topics(args: Namespace) -> str:
    if args.topic is None:
        rows = [(name, entry.title, entry.group) for name, entry in topics.CATALOGUE.items()]
        return listing(args, Table("topics", ("Topic", "Title", "Group"), rows))
    topic = topics.load(args.topic)
    state = topic.start()
    settings = [
        (
            name,
            "" if (value := getattr(state, name)) is None else each.kind.text(value)[:40],
            f"{each.help.rstrip('.')}: {each.kind.describe()}",
        )
        for name, each in topic.state.declared().items()
    ]
    presets = [(example.name, example.point) for example in topic.examples]
    results = [(name, output.label) for name, output in topic.result.outputs().items()]
    return listing(
        args,
        Table("settings", ("Setting", "Default", "Meaning"), settings),
        Table("presets", ("Preset", "Point"), presets),
        Table("results", ("Result", "Meaning"), results),
        Table("problems", ("Kind", "Title"), [(kind.name, kind.title) for kind in topic.problems]),
        Table("conventions", ("Convention",), [(line,) for line in topic.conventions]),
        Table("slips", ("Slip", "Advice"), [(slip.name, slip.advice) for slip in topic.slips]),
    )
