"""Runs cases through the engine and scores them."""

from callbacks.evaluation.report import evaluate

__all__ = ["evaluate"]
