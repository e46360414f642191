import linecache


def test_the_source_of_an_imported_module_is_not_kept(qapp, tmp_path, monkeypatch):
    (tmp_path / "just_imported.py").write_text("ANSWER = 42\n")
    monkeypatch.syspath_prepend(tmp_path)
    import just_imported

    assert just_imported.__file__ not in linecache.cache


def test_a_tab_looks_the_same_after_its_style_rules_are_freed(open_tab):
    driver = open_tab("svm")
    before = driver.page.side.grab().toImage()
    for name in ("hinge", "svm"):
        driver.window.workspace.open_tab(name)
        driver.wait_until_idle()
    assert driver.page.side.grab().toImage() == before


def test_a_hidden_tab_takes_a_new_style_only_when_it_is_next_opened(open_tab):
    driver = open_tab("svm")
    hidden, usual = driver.page, driver.page.examples.font().pixelSize()
    driver.window.workspace.open_tab("hinge")
    driver.command("larger")
    larger = driver.page.examples.font().pixelSize()
    assert larger > usual == hidden.examples.font().pixelSize()
    driver.window.workspace.open_tab("svm")
    assert hidden.examples.font().pixelSize() == larger
