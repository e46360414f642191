"""The picture for the topic `local-regression`."""
