"""The work that a command line describes: a topic or a file, then a preset, data and settings."""

import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.core.data_kind import Columns, Private
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.kinds import Text
from mlchalk.engine.core.topic import Topic
from mlchalk.engine.data.loading import prepare
from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.session import Session, Snapshot


def requested(args: Namespace, opened: Session | None = None) -> Session:
    """Its current tab is the one asked about. `opened` is the named file, if already read."""
    source = args.source or ""
    if chalk_file.is_saved_file(source):
        session = opened or chalk_file.read(Path(source))
    elif "." in source:
        raise InputError(
            f"{quoted(Path(source).name)} is not a topic or a .chalk file: give data with --data."
        )
    else:
        session = Session(source or next(iter(topics.CATALOGUE)))
    topic = topics.load(args.topic or session.current)
    columns = columns_of(args)
    session, data = _located(session, topic, args.data, columns)
    start = session.tabs.get(topic.name)
    if start is None or args.preset:
        example = topic.example(args.preset).name
        start = Snapshot(topic.name, topic.start(example, start.state if start else None), example)
    columns = columns if data == args.data else Columns()
    state = prepare(topic, start.state, data, columns, standardise=args.standardise)
    state = state.changed(dict(_assignment(topic, text) for text in args.set))
    snapshot = Snapshot(topic.name, state) if data else replace(start, state=state)
    return replace(session, current=topic.name, tabs={**session.tabs, topic.name: snapshot})


def requested_tab(args: Namespace) -> tuple[Topic[Any, Any], Any]:
    """The topic that is asked about, and its state."""
    session = requested(args)
    return topics.load(session.current), session.tabs[session.current].state


def columns_of(args: Namespace) -> Columns:
    return replace(
        Columns.of(args.features, args.label, args.positive),
        transposed=args.transpose,
        label_file=args.label_file,
        test=args.test,
        test_label_file=args.test_label_file,
    )


def _located(
    session: Session, topic: Topic[Any, Any], path: Path | None, columns: Columns
) -> tuple[Session, Path | None]:
    """If `path` holds the corpus that the session lacks, fill it in, and there is no new data."""
    tab = session.tabs.get(topic.name)
    data = topic.data_in_use(tab.state) if tab else None
    wanted = tab and data and getattr(tab.state, data[0])
    if not (path and data and isinstance(wanted, Private) and wanted.is_missing):
        return session, path
    kind = data[1]
    try:
        found = kind.relinked(wanted, path) if columns == Columns() else kind.load(path, columns)
    except InputError:  # it is other data, whose own faults are reported when it is loaded
        return session, path
    return (session.with_found(found), None) if found == wanted else (session, path)


def input_paths(args: Namespace) -> list[Path]:
    """The files and folders that a command reads."""
    document = [Path(args.source)] if chalk_file.is_saved_file(args.source or "") else []
    return [*document, *data_paths(args)]


def data_paths(args: Namespace) -> list[Path]:
    from mlchalk.engine.data.corpus.reader import source_paths

    files = [*([args.data] if args.data else []), *columns_of(args).files]
    return [path for file in files for path in source_paths(file)]


def _assignment(topic: Topic[Any, Any], text: str) -> tuple[str, Any]:
    name, equals, raw = text.partition("=")
    if not equals:
        raise InputError(f"--set takes NAME=VALUE, not {quoted(text)}.")
    try:
        # Decimals stay as typed, for the settings that are exact.
        value = json.loads(raw, parse_float=str)
    except (ValueError, RecursionError):
        value = raw
    setting = topic.state.declared().get(name.strip())
    is_text = setting is not None and isinstance(setting.kind, Text)
    return name.strip(), raw if is_text and not (
        raw.startswith('"') and isinstance(value, str)
    ) else value
