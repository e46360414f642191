"""Decision trees, for the topics that grow one or many."""
