from PIL import Image
from PySide6.QtWidgets import QApplication

from mlchalk.engine.output import reports


def test_a_plot_is_exported_on_white_from_the_dark_theme(open_tab, picks, tmp_path):
    tab = open_tab("gda", dark=True)
    tab.command("export-picture")
    tab.choose("shown", "plane")
    tab.type("size", "800x600")
    picks.append(tmp_path / "plane.png")
    tab.press("save")
    with Image.open(tmp_path / "plane.png") as image:
        assert (image.size, image.getpixel((1, 1))[:3]) == ((800, 600), (255, 255, 255))
    assert tab.page.point.text == "Saved plane.png."


def test_pictures_and_python_go_to_the_clipboard(open_tab):
    tab = open_tab("gda")
    tab.command("copy-picture")
    assert QApplication.clipboard().image().width() == 1600
    tab.type("probe", "2, 3")
    tab.command("copy-python")
    assert "probe=[2.0, 3.0]" in QApplication.clipboard().text()


def test_tables_data_reports_and_worksheets_are_written(open_tab, picks, tmp_path):
    tab = open_tab("gda")
    picks.extend(tmp_path / name for name in ("t.tex", "d.csv", "r.pdf", "sheet.pdf", "key.pdf"))
    for name in ("export-table", "export-data", "export-report", "worksheet"):
        tab.command(name)
    tab.press("newton")
    tab.press("save")
    assert (tmp_path / "t.tex").read_text().startswith(r"\begin{tabular}")
    assert len((tmp_path / "d.csv").read_text("utf-8").splitlines()) == len(tab.state.points) + 1
    assert all((tmp_path / f"{name}.pdf").stat().st_size > 5000 for name in ("r", "sheet", "key"))


def test_logistics_report_has_its_counts_once(open_tab, picks, tmp_path, monkeypatch):
    made, report = [], reports.report
    monkeypatch.setattr(reports, "report", lambda *given: made.append(report(*given)) or made[-1])
    tab = open_tab("logistic")
    assert {name for name, plot in tab.view.plots.items() if plot.isVisible()} >= {"confusion"}
    shown = sum(plot.isVisible() for plot in tab.view.plots.values())
    picks.append(tmp_path / "report.pdf")
    tab.command("export-report")
    first = made[0]["sections"][0]
    assert len(first["figures"]) == shown - 1
    assert sum("onfusion" in table["title"] for table in first["tables"]) == 1
