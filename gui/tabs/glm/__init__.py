"""The picture for the topic `glm`."""
