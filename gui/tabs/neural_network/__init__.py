"""The picture for the topic `neural-network`."""
