"""Long documents, which are typeset in another process."""

import subprocess

import pytest

from mlchalk.engine.core.progress import Cancelled, Monitor
from mlchalk.engine.output.typeset import typeset_long, typeset_source

PAGES = '#set page(width: 60pt, height: 30pt, margin: 2pt)\n#json("given.json").a#pagebreak()$é^2$'


@pytest.mark.parametrize(("form", "count"), [("png", 2), ("pdf", 1)])
def test_another_process_makes_the_same_files(form, count):
    made = typeset_long(PAGES, {"a": "λ #x"}, form, 100)
    assert len(made) == count and made == typeset_source(PAGES, {"a": "λ #x"}, form, 100)


def test_an_error_in_the_other_process_is_reported():
    with pytest.raises(RuntimeError, match="unknown variable: nothing"):
        typeset_long("#nothing", {}, "pdf")


def test_cancelling_ends_the_other_process(monkeypatch):
    monitor, waited_for, communicate = Monitor(), [], subprocess.Popen.communicate

    def cancel_while_waiting(process, **options):
        monitor.cancelled = True
        waited_for.append(process)
        return communicate(process, **options)

    monkeypatch.setattr(subprocess.Popen, "communicate", cancel_while_waiting)
    with monitor.watching(), pytest.raises(Cancelled):
        typeset_long("#for i in range(20000) { for j in range(20000) {} }", {}, "pdf")
    assert waited_for[0].returncode not in (None, 0)
