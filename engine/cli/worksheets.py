"""The commands for a class: `worksheet` and `mark`. Each returns the text to print."""

from argparse import Namespace
from dataclasses import replace

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.grading.practice import WorksheetOptions
from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.own_questions import OWN
from mlchalk.engine.output.worksheets.variants import Worksheet

from .printing import listing

_SAFE_SEED = 10**11
_MOST_SLIPS = 10


def _options(args: Namespace) -> WorksheetOptions:
    given = {name: getattr(args, name, None) for name in WorksheetOptions.declared()}
    return WorksheetOptions().changed({k: v for k, v in given.items() if v is not None})


def _worksheet(args: Namespace) -> Worksheet:
    """Own questions go last, unless the word `own` gives them a place."""
    words, own = (
        list(args.topics),
        chalk_file.read(args.questions).questions if args.questions else (),
    )
    if args.questions and not own:
        raise InputError(f"{args.questions.name} has no own questions.")
    if own and not any(word.lower().partition(":")[0] == OWN for word in words):
        words.append(OWN)
    return Worksheet(words, _options(args).seed, own)


def worksheet(args: Namespace) -> str:
    from mlchalk.engine.output.worksheets.files import write_worksheet

    options = _options(args)
    made = _worksheet(args)
    write_worksheet(made, options, args.out, args.key)
    lines = [
        f"Wrote {', '.join(path.name for path in (args.out, *args.key))}: "
        f"{counted(options.variants, 'variant')} of {counted(len(made.sources), 'problem')}, "
        f"for {counted(made.variant(1).marks, 'mark')}."
    ]
    if options.seed < _SAFE_SEED:
        lines.append(
            "A seed this short can be found by trying, and it gives the key. "
            "For work that counts, use 12 to 15 random digits."
        )
    return "\n".join(lines)


def mark(args: Namespace) -> str:
    from mlchalk.engine.output.worksheets.marking import mark_file

    marked = mark_file(_worksheet(args), args.answers, args.out)
    slips = marked.slips()
    if args.json:
        return listing(args, marked.table(), slips, marked.to_check())
    if not slips.rows:
        return marked.summary()
    commonest = listing(args, replace(slips, rows=slips.rows[:_MOST_SLIPS]))
    return f"{marked.summary()}\n\nThe commonest slips:\n{commonest}"


COMMANDS = {"worksheet": worksheet, "mark": mark}
