"""The picture for the topic `hinge`."""
