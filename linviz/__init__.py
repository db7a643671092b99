"""Explore and teach linear models."""

__version__ = "0.1.0"
