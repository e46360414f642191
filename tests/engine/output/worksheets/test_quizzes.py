"""The quiz formats, read back by the rules that Moodle and Canvas import and grade them by."""

import base64
import html
import io
import re
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.problems import Mistake, Numbers, Part, Problem
from mlchalk.engine.grading import practice
from mlchalk.engine.output.worksheets.moodle import moodle_xml
from mlchalk.engine.output.worksheets.qti import qti_package
from mlchalk.engine.output.worksheets.variants import Variant, Worksheet

OPTIONS = practice.WorksheetOptions(title="ML/AI <1>")
ADVICE = r"Is {a} < b ~ c? #1 & \ more."


@pytest.fixture(scope="module")
def variants():
    return Worksheet(["k-means:all"], 5).variants([1, 2])


def own(value, decimals, slip):
    answer = Numbers(lambda _: value, decimals, mistakes=(Mistake("slip", ADVICE, slip),))
    problem = Problem({}, "Is $a<b$ <b>bold</b>?", (Part("What?", answer, (), ("So.",)),))
    return [Variant(1, "A2B3", [practice.set_problem(topics.load("k-means"), "own", problem)])]


def cloze(variants):
    """For each question, its text and its fields: weight, type, and (share, answer, feedback)."""
    for question in ElementTree.fromstring(moodle_xml(variants, OPTIONS)).findall(
        "*[@type='cloze']"
    ):
        text, fields = question.findtext("questiontext/text"), []
        for weight, kind, body in re.findall(r"\{(\d+):([A-Z_]+):(.*?)\}", text):
            answers = [re.fullmatch(r"%(\d+)%(.+?)(?:(?<!&)#(.*))?", a) for a in body.split("~")]
            read = [(int(a[1]), html.unescape(a[2]), html.unescape(a[3] or "")) for a in answers]
            fields.append((int(weight), kind, read))
        yield question, fields


def graded(field, typed):
    """The share and the feedback of the first answer that a number is within tolerance of."""
    for share, answer, feedback in field[2]:
        value, tolerance = map(float, answer.split(":"))
        if abs(typed - value) <= tolerance + 1e-14:
            return share, html.unescape(feedback)
    return 0, ""


def items(variants):
    archive = zipfile.ZipFile(io.BytesIO(qti_package(variants, OPTIONS)))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    listed = {file.get("href") for file in manifest.findall(".//{*}file")}
    assert listed | {"imsmanifest.xml"} == set(archive.namelist())
    path = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    return archive, ElementTree.fromstring(archive.read(path))


def test_moodle_has_a_category_for_each_problem_with_a_question_for_each_variant(variants):
    root = ElementTree.fromstring(moodle_xml(variants, OPTIONS))
    assert [each.get("type") for each in root] == ["category", "cloze", "cloze"] * 4
    assert root.findtext("*/category/text").startswith("$course$/top/ML//AI <1>/01. ")
    (question, fields), *_ = cloze(variants)
    file = question.find("questiontext/file")
    assert f"@@PLUGINFILE@@/{file.get('name')}" in question.findtext("questiontext/text")
    assert base64.b64decode(file.text).startswith(b"\x89PNG")
    assert [field[:2] for field in fields] == [(2, "SHORTANSWER"), *[(1, "NUMERICAL")] * 2]
    pick, move = variants[0].problems[0].blanks
    assert (100, ",".join(map(str, sorted(pick.right))), "") in fields[0][2]
    assert [graded(f, round(x, 2))[0] for f, x in zip(fields[1:], move.right, strict=True)] == [
        100,
        100,
    ]


@pytest.mark.parametrize(
    ("value", "decimals", "slip", "right", "wrong"),
    [
        (2 / 3, 2, 0.25, (0.67, 0.66, 0.6667), (0.68, 0.65)),
        (2 / 3, None, 0.25, (0.667,), (0.67,)),
        (-4, None, 4, (-4,), (-4.01,)),
        (0.0141, 3, 0.015, (0.014,), (0.013,)),
    ],
)
def test_a_number_has_a_tolerance_and_its_slip_has_advice(value, decimals, slip, right, wrong):
    ((question, (field,)),) = cloze(own(value, decimals, slip))
    assert r"\(a&lt;b\) &lt;b&gt;bold" in question.findtext("questiontext/text")
    _, root = items(own(value, decimals, slip))
    (scored,) = root.findall(".//{*}respcondition[{*}setvar]")
    low, high = (float(scored.findtext(f".//{{*}}{tag}")) for tag in ("vargte", "varlte"))
    for typed in (*right, *wrong, slip):
        assert (graded(field, typed)[0] == 100) == (low <= typed <= high) == (typed in right)
    assert graded(field, slip) == (0, ADVICE)
    # Canvas takes every range in the file for a right answer.
    assert len(root.findall(".//{*}varlte")) == 1
    feedback = root.findtext(".//{*}itemfeedback[@ident='general_incorrect_fb']//{*}mattext")
    assert f"{slip}: {ADVICE}" in html.unescape(feedback)


def test_canvas_draws_one_variant_of_each_part_and_every_link_resolves(variants):
    archive, root = items(variants)
    groups = root.findall(".//{*}section/{*}section")
    assert [len(group.findall("{*}item")) for group in groups] == [2] * 7
    assert sum(int(each.text) for each in root.findall(".//{*}points_per_item")) == 10
    for item in root.findall(".//{*}item"):
        links = [each.get("linkrefid") for each in item.findall(".//{*}displayfeedback")]
        assert links == [each.get("ident") for each in item.findall("{*}itemfeedback")]
    (source,) = re.findall(r'src="(.*?)"', groups[0].findtext(".//{*}mattext"))
    assert archive.read(unquote(source).removeprefix("$IMS-CC-FILEBASE$/")).startswith(b"\x89PNG")
    item, blank = groups[1].find("{*}item"), variants[0].problems[0].blanks[1]
    texts = {
        e.get("ident"): e.findtext(".//{*}mattext") for e in item.findall(".//{*}response_label")
    }
    right = item.findtext(".//{*}respcondition[{*}setvar]//{*}varequal")
    assert blank.typed(blank.right) in texts[right] and len(texts) == 4
    for mistake in blank.wrong:
        (ident,) = (key for key, text in texts.items() if blank.typed(mistake.value) in text)
        feedback = item.findtext(f"{{*}}itemfeedback[@ident='{ident}_fb']//{{*}}mattext")
        assert mistake.advice in html.unescape(feedback)


def test_every_kind_has_one_right_answer_in_each_field():
    variants = Worksheet(["all:all"], 4).variants([1])
    for drawn, (_, fields) in zip(variants[0].problems, cloze(variants), strict=True):
        assert len(fields) >= len(drawn.blanks), (drawn.topic, drawn.kind)
        for _, kind, answers in fields:
            shares = [share for share, *_ in answers]
            assert 100 in shares and (kind == "SHORTANSWER" or shares.count(100) == 1)
    for item in items(variants)[1].findall(".//{*}item"):
        assert len(item.findall(".//{*}setvar")) == 1, item.get("title")
        assert len(item.findall(".//{*}response_label")) > 1 or item.findall(".//{*}varlte")
