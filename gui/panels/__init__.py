"""The parts of the window that know about the session: a tab's page and the panels on it."""
