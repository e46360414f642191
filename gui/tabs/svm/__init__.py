"""The picture for the topic `svm`."""
