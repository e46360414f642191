"""The picture for the topic `uniform-convergence`."""
