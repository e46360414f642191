"""The picture for the topic `neighbours`."""
