"""The picture for the topic `newton`."""
