"""The picture for the topic `gda`."""
