"""The check of a student's k-means."""

from .stages import Stages

__all__ = ["Stages"]
