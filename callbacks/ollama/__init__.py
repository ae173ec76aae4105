"""Talks to Ollama, starts it, and gets models into it."""

from callbacks.ollama.model import OllamaModel

__all__ = ["OllamaModel"]
