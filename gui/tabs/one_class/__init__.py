"""The picture for the topic `one-class`."""
