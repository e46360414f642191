"""The check of a student's EM for a Gaussian mixture."""

from .stages import Stages

__all__ = ["Stages"]
