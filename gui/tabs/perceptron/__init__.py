"""The picture for the topic `perceptron`."""
