"""The picture for the topic `naive-bayes`."""
