"""A conversation as a file to keep."""

from callbacks.web.export.listeners import Export

__all__ = ["Export"]
