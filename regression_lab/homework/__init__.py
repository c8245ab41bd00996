"""Homework: `check` for students, and `exercise` and its helpers for whoever writes a sheet."""

from .checker import check
from .draws import design, numbers
from .sheet import Array, exercise

__all__ = ["Array", "check", "design", "exercise", "numbers"]
