"""The picture for the topic `logistic`."""
