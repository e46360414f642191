"""A tab's state and history, and the threads that compute its results. Nothing here draws."""
