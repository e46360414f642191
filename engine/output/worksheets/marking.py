"""Marking a class's answers. Whatever cannot be judged safely is left for a person."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError, listed, quoted
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.problems import Expression
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.core.tables import Table
from mlchalk.engine.grading.practice import PracticeProblem
from mlchalk.engine.output.table_formats import table_file
from mlchalk.engine.output.writing import refuse_to_overwrite, write_file

from .grid import Row, column_key, read_answers
from .variants import Variant, Worksheet

EARNING = ("correct", "carried")
FOR_A_PERSON = ("close", "undecided", "unreadable")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{4}}-\d\d-\d\d.*|\d\d?([-/.])\d\d?\1\d{{2,4}}|\d\d?[- .]+{_MONTH}\b.*|{_MONTH}[- ]\d+",
    re.IGNORECASE,
)
_NOTHING = ("", "-", "–", "—", "n/a", "na", "blank", "no answer")


class Mark(NamedTuple):
    """One answer's verdict: a `Diagnosis`'s, or carried, unreadable or blank."""

    verdict: str
    slips: tuple[str, ...] = ()
    remark: str = ""  # why a person must look

    @property
    def is_sure(self) -> bool:
        """Whether its slips are more than a chance match, as one of a small whole number may be."""
        return self.verdict == "explained"

    @property
    def cause(self) -> str:
        return " + ".join(self.slips) + ("" if self.is_sure else "?")


@dataclass(frozen=True)
class Script:
    """One student's marked answers. Without a variant, nothing was marked."""

    row: Row
    variant: Variant | None
    marks: dict[str, Mark]  # by column
    notes: list[str]  # all that a person must look at

    def worth(self, verdicts: Sequence[str]) -> int | None:
        """The marks for the answers that have one of these verdicts."""
        if self.variant is None:
            return None
        return sum(
            drawn.problem.parts[index].marks
            for column, (drawn, index) in self.variant.columns.items()
            if self.marks[column].verdict in verdicts
        )


@dataclass(frozen=True)
class MarkedClass:
    scripts: list[Script]
    columns: list[str]  # the blanks
    extras: list[str]  # the file's other columns, such as an email address
    out_of: int

    def table(self) -> Table:
        def row(script: Script) -> list[object]:
            marks = [script.marks.get(column, Mark("")) for column in self.columns]
            slips = zip(self.columns, marks, strict=True)
            return [
                script.row.student,
                script.variant.name if script.variant else script.row.variant,
                *(script.row.cells[extra] for extra in self.extras),
                script.worth(EARNING),
                self.out_of,
                script.worth(FOR_A_PERSON),
                *(mark.verdict for mark in marks),
                "; ".join(f"{name}: {m.cause}" for name, m in slips if m.slips),
                " | ".join(script.notes),
            ]

        totals, last = ["total", "out_of", "marks_to_check"], ["slips", "to_check"]
        own = {*totals, *last}
        extras = [f"{name} (given)" if name.casefold() in own else name for name in self.extras]
        header = ["student", "variant", *extras, *totals, *self.columns, *last]
        return Table("marks", header, list(map(row, self.scripts)))

    def slips(self) -> Table:
        """The commonest first. A student who makes one twice in a problem counts once."""
        sure, possible = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
        advice: dict[tuple[str, ...], str] = {}
        for script in self.scripts:
            made: dict[tuple[str, ...], bool] = {}
            for column, (drawn, index) in script.variant.columns.items() if script.variant else ():
                mark = script.marks[column]
                for slip in mark.slips:
                    key = (f"{column.rstrip(ascii_lowercase)} {drawn.topic}", slip)
                    made[key] = made.get(key, False) or mark.is_sure
                    advice.setdefault(key, _advice(drawn, index, slip))
            for each, is_sure in made.items():
                (sure if is_sure else possible)[each] += 1
        ranked = (sure + possible).most_common()
        rows = [(sure[each], possible[each], *each, advice[each]) for each, _ in ranked]
        return Table("slips", ("Students", "Possibly", "Problem", "Slip", "Advice"), rows)

    def to_check(self) -> Table:
        rows = [(each.row.student, note) for each in self.scripts for note in each.notes]
        return Table("to_check", ("Student", "Why"), rows)

    def summary(self) -> str:
        totals = [total for each in self.scripts if (total := each.worth(EARNING)) is not None]
        waiting = sum(bool(script.notes) for script in self.scripts)
        mean = f", with a mean of {show(sum(totals) / len(totals), 3)} out of {self.out_of}"
        return f"Marked {counted(len(totals), 'student')}{mean if totals else ''}. " + (
            f"A person must check {counted(waiting, 'row')}: see the column to_check."
            if waiting
            else "Nothing is left to check."
        )


def _advice(drawn: PracticeProblem, index: int, slip: str) -> str:
    known = {each.name: each.advice for each in topics.load(drawn.topic).slips}
    own = {each.name: each.advice for each in drawn.problem.parts[index].answer.mistakes}
    return (known | own).get(slip, "")


def mark_file(worksheet: Worksheet, answers: Path, out: Path) -> MarkedClass:
    if out.suffix.lower() != ".csv":
        raise InputError(f"The marks are saved as .csv, which {out.name} is not.")
    refuse_to_overwrite(out, [answers])
    marked = mark(worksheet, read_answers(answers))
    write_file(out, table_file(marked.table(), ".csv"))
    worksheet.remember()
    return marked


def mark(worksheet: Worksheet, rows: Sequence[Row]) -> MarkedClass:
    """Raises InputError if a check code does not match, or a blank has no column."""
    variants = _variants(worksheet, rows)
    first = next(iter(variants.values()))
    headings = {column_key(heading): heading for heading in rows[0].cells}
    if missing := [column for column in first.columns if column_key(column) not in headings]:
        raise InputError(f"The answers have no column {listed(missing)}. Use the key grid's.")
    columns = {column: headings.pop(column_key(column)) for column in first.columns}
    students = Counter(row.student.casefold() for row in rows)
    scripts = []
    for done, row in enumerate(rows):
        checkpoint(done / len(rows))
        script = _script(row, variants, {name: row.cells[each] for name, each in columns.items()})
        if not row.student:
            script.notes.append(f"Row {row.line} names no student.")
        elif students[row.student.casefold()] > 1:
            script.notes.append("This student has more than one row.")
        scripts.append(script)
    return MarkedClass(scripts, list(columns), list(headings.values()), first.marks)


def _variants(worksheet: Worksheet, rows: Sequence[Row]) -> dict[int, Variant]:
    """Those that the class was given, by number, once their codes are seen to match."""
    given = [(row, *named) for row in rows if row.surplus <= 0 and (named := row.number_and_code())]
    coded = [(row, number, code) for row, number, code in given if code]
    if not coded:
        raise InputError(
            "No variant has its check code. Type each as it is printed, such as 7-K3F9."
        )
    if all(worksheet.variant(number, code).code != code for _, number, code in coded[:3]):
        raise InputError(
            f"The check code of {quoted(coded[0][0].variant)} in row {coded[0][0].line} does not "
            "match. Give the seed and the topics, in order, that are printed on the key, and use "
            "the release of MLChalk that made the sheet."
        )
    numbers = sorted({number for _, number, _ in given})
    codes = {number: code for _, number, code in coded}
    variants = {each.number: each for each in worksheet.variants(numbers, codes)}
    if wrong := [row for row, number, code in coded if variants[number].code != code]:
        places = ", ".join(f"{quoted(row.variant)} in row {row.line}" for row in wrong[:8])
        raise InputError(
            f"The check code does not match for {places}{', …' if wrong[8:] else ''}. Others do, "
            "so it is mistyped or from another sheet."
        )
    return variants


def _script(row: Row, variants: dict[int, Variant], cells: dict[str, str]) -> Script:
    if row.surplus > 0:
        why = "has more cells than the header. Put quotes round each answer that has a comma"
        return Script(row, None, {}, [f"Row {row.line} was not marked: it {why}."])
    if (named := row.number_and_code()) is None:
        return Script(row, None, {}, [f"Row {row.line} was not marked: it has no variant."])
    variant, marks = variants[named[0]], dict[str, Mark]()
    notes = [] if named[1] else ["The variant has no check code, so its number is unconfirmed."]
    if row.surplus:
        notes.append(f"Row {row.line} has fewer cells than the header: see that none was skipped.")
    answers: list[str] = []
    earlier: list[Mark] = []
    for column, (drawn, index) in variant.columns.items():
        answers, earlier = [*answers[:index], _tidied(cells[column])], earlier[:index]
        marks[column] = found = _judge(drawn, answers, earlier)
        earlier.append(found)
        if found.verdict in FOR_A_PERSON:
            notes.append(f"{column} {quoted(cells[column], 200)}: {found.remark}")
    return Script(row, variant, marks, notes)


def _tidied(cell: str) -> str:
    """Without what is typed only to steer a spreadsheet."""
    return "" if cell.casefold() in _NOTHING else cell.removeprefix("'").removeprefix("=").strip()


def _judge(drawn: PracticeProblem, answers: list[str], earlier: list[Mark]) -> Mark:
    """The last of `answers`, given the marks for those before it."""
    index, text = len(earlier), answers[-1]
    blank, answer = drawn.blanks[index], drawn.problem.parts[index].answer
    if not text:
        return Mark("blank")
    if _DATE.fullmatch(text):
        return Mark("unreadable", remark="A spreadsheet has turned this into a date.")
    if re.search(r"\?|^#|^illegible|^unreadable", text, re.IGNORECASE):
        return Mark("unreadable", remark="It is a query, or a spreadsheet's error.")
    if blank.form != "formula" and _is_the_key(text, blank.typed(blank.right)):
        return Mark("correct")
    try:
        found = drawn.judge(index, answers)
    except InputError as error:
        return Mark("unreadable", remark=str(error))
    if found.verdict == "correct":
        return Mark("carried" if found.is_carried else "correct")
    if found.verdict in FOR_A_PERSON:
        return Mark(found.verdict, remark=" ".join(found.message.split()))
    may_follow = not isinstance(answer, Expression) and answer.follows
    if may_follow and any(each.verdict == "unreadable" for each in earlier):
        return Mark("undecided", remark="It may follow from an earlier answer that is unreadable.")
    expected = [each.name for each in blank.wrong if (each.name,) in found.candidates]
    return Mark(found.verdict, tuple(expected[:1] or found.causes))


def _is_the_key(text: str, key: str) -> bool:
    """Whether it has the key's own numbers, even as a spreadsheet saves them: 0.5 for 0.500."""
    if ", " not in key:
        text = re.sub(r"^(-?0|-?\d+(?!,\d{3}$)),(\d+)$", r"\1.\2", text)  # a decimal comma
    theirs, ours = (re.split(r"[,;\s()\[\]]+", each.strip("()[] ")) for each in (text, key))
    if not all(re.fullmatch(r"-?\d+(\.\d+)?", each) for each in (*theirs, *ours)):
        return text == key
    return list(map(Decimal, theirs)) == list(map(Decimal, ours))
