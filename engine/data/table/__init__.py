"""Reading a table: its cells (`grid`), its rows (`sheet`), then its `columns` and `labels`."""
