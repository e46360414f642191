"""The check of a student's PCA."""

from .stages import Stages

__all__ = ["Stages"]
