"""A QTI 1.2 package for Canvas: one quiz, in which each part is a group of its variants.

Canvas gives full marks for every value that a numerical question lists, whatever its score in
the file. So there a slip's value and advice go in the feedback on a wrong answer.
"""

import hashlib
import html
import io
import zipfile
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mlchalk.engine.grading.practice import PracticeProblem, WorksheetOptions

from . import content, quiz
from .variants import Variant

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_RESPONSE = "response1"


def qti_package(variants: Sequence[Variant], options: WorksheetOptions) -> bytes:
    # Canvas replaces an earlier import that has the same identifier.
    names = " ".join([options.heading, *(variant.name for variant in variants)])
    ident = f"g{hashlib.sha256(names.encode()).hexdigest()[:32]}"
    pictures = quiz.pictures(variants)
    root = Element("questestinterop", xmlns=_QTI)
    assessment = SubElement(root, "assessment", ident=ident, title=options.heading)
    section = SubElement(assessment, "section", ident="root_section")
    for number, first in enumerate(variants[0].problems, 1):
        for index, part in enumerate(first.problem.parts):
            title = f"{number}{content.label(first, index)} {content.title(first)}"
            group_ident = f"{ident}_{number}_{index}"
            group = SubElement(section, "section", ident=group_ident, title=title)
            selection = _add(group, "selection_ordering/selection")
            _add(selection, "selection_number", "1")
            _add(selection, "selection_extension/points_per_item", str(part.marks))
            for variant in variants:
                item = SubElement(group, "item", ident=f"{group_ident}_{variant.number}")
                item.set("title", f"{title}, variant {variant.name}")
                drawn, picture = (
                    variant.problems[number - 1],
                    pictures.get((variant.number, number)),
                )
                _fill(
                    item,
                    drawn,
                    index,
                    quiz.statement(drawn, picture, f"%24IMS-CC-FILEBASE%24/{ident}"),
                )
    files = {f"{ident}/{picture.name}": picture.png for picture in pictures.values()}
    quiz_path = f"{ident}/{ident}.xml"
    manifest = _manifest(ident, quiz_path, list(files))
    return _zipped({"imsmanifest.xml": _xml(manifest), quiz_path: _xml(root), **files})


def _add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Add nested elements, and return the innermost, which gets the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def _add_html(parent: Element, markup: str) -> None:
    _add(parent, "material/mattext", markup, texttype="text/html")


def _fill(item: Element, drawn: PracticeProblem, index: int, statement: str) -> None:
    """Groups are drawn apart, so each part repeats the problem and the earlier parts' words."""
    part, blank = drawn.problem.parts[index], drawn.blanks[index]
    numbers = quiz.boxes(blank)
    numbers = numbers if numbers and len(numbers.boxes) == 1 else None
    kind = "numerical_question" if numbers else "multiple_choice_question"
    metadata = _add(item, "itemmetadata/qtimetadata")
    for name, value in (("question_type", kind), ("points_possible", str(part.marks))):
        field = _add(metadata, "qtimetadatafield")
        _add(field, "fieldlabel", name)
        _add(field, "fieldentry", value)
    *earlier, asks = (
        quiz.as_html(f"{content.label(drawn, before)} {each.asks}".strip())
        for before, each in enumerate(drawn.problem.parts[: index + 1])
    )
    if earlier:
        statement += f"<p>Earlier steps, not to be answered here: {' '.join(earlier)}</p>"
    instruction = numbers.instruction if numbers else ""
    presentation = _add(item, "presentation")
    _add_html(presentation, f"<div>{statement}<p><strong>{asks}</strong> {instruction}</p></div>")
    processing = _add(item, "resprocessing")
    _add(
        processing,
        "outcomes/decvar",
        maxvalue="100",
        minvalue="0",
        varname="SCORE",
        vartype="Decimal",
    )
    _add_feedback(
        item, _add_condition(processing, "other"), "general_fb", quiz.solution(drawn, index)
    )
    if numbers:
        _add_number(item, presentation, processing, numbers.boxes[0])
    else:
        _add_choice(item, presentation, processing, quiz.options(blank))


def _add_number(item: Element, presentation: Element, processing: Element, box: quiz.Box) -> None:
    response = _add(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
    _add(_add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    right = _add_condition(processing, "or")
    either = right[0][0]
    _add(either, "varequal", quiz.decimal(box.right), respident=_RESPONSE)
    both = _add(either, "and")
    _add(both, "vargte", quiz.decimal(box.right - box.tolerance), respident=_RESPONSE)
    _add(both, "varlte", quiz.decimal(box.right + box.tolerance), respident=_RESPONSE)
    _award(right)
    if box.slips:
        lines = "".join(
            f"<p>If you got about {quiz.decimal(float(f'{value:.4g}'))}: {html.escape(advice)}</p>"
            for value, advice in box.slips.items()
        )
        _add_feedback(item, _add_condition(processing, "other"), "general_incorrect_fb", lines)


def _add_choice(
    item: Element, presentation: Element, processing: Element, options: list[quiz.Option]
) -> None:
    response = _add(presentation, "response_lid", ident=_RESPONSE, rcardinality="Single")
    choices = _add(response, "render_choice")
    numbered = {str(number): option for number, option in enumerate(options, 1001)}
    for ident, option in numbered.items():
        _add_html(_add(choices, "response_label", ident=ident), f"<p>{option.html}</p>")
        if option.advice:
            condition = _add_condition(processing, "varequal", ident, respident=_RESPONSE)
            _add_feedback(item, condition, f"{ident}_fb", f"<p>{html.escape(option.advice)}</p>")
    (right,) = (ident for ident, option in numbered.items() if option.is_right)
    _award(_add_condition(processing, "varequal", right, respident=_RESPONSE))


def _add_condition(
    processing: Element, test: str, text: str | None = None, **attributes: str
) -> Element:
    condition = SubElement(processing, "respcondition", {"continue": "Yes"})
    _add(condition, f"conditionvar/{test}", text, **attributes)
    return condition


def _award(condition: Element) -> None:
    condition.set("continue", "No")
    _add(condition, "setvar", "100", action="Set", varname="SCORE")


def _add_feedback(item: Element, condition: Element, ident: str, markup: str) -> None:
    _add(condition, "displayfeedback", feedbacktype="Response", linkrefid=ident)
    _add_html(_add(_add(item, "itemfeedback", ident=ident), "flow_mat"), markup)


def _manifest(ident: str, quiz_path: str, pictures: Sequence[str]) -> Element:
    manifest = Element("manifest", identifier=f"{ident}_manifest", xmlns=_PACKAGE)
    metadata = _add(manifest, "metadata")
    _add(metadata, "schema", "IMS Content")
    _add(metadata, "schemaversion", "1.1.3")
    _add(manifest, "organizations")
    resources = _add(manifest, "resources")
    resource = _add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2")
    _add(resource, "file", href=quiz_path)
    for number, path in enumerate(pictures):
        name = f"{ident}_figure_{number}"
        resource = _add(resources, "resource", identifier=name, type="webcontent", href=path)
        _add(resource, "file", href=path)
    return manifest


def _xml(root: Element) -> bytes:
    indent(root)
    return bytes(tostring(root, encoding="UTF-8", xml_declaration=True))


def _zipped(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # with a fixed date, so that a seed gives the same file
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return out.getvalue()
