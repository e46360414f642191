"""The picture for the topic `evaluation`."""
