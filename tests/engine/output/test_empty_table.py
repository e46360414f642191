from mlchalk.engine.core.tables import Table
from mlchalk.engine.output.table_formats import latex


def test_a_table_with_no_columns_is_no_latex():
    assert latex(Table("No numbers to show", (), ())) == ""
