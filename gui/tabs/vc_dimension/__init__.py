"""The picture for the topic `vc-dimension`."""
