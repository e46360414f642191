"""The picture for the topic `kernels`."""
