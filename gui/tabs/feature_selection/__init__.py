"""The picture for the topic `feature-selection`."""
