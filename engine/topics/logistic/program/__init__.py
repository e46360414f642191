"""Judging a student's program for logistic regression. `stages` says how."""

from .stages import Stages

__all__ = ["Stages"]
