"""Talks to Ollama, starts it, and gets models into it."""

from callbacks.ollama.model import OllamaModel
from callbacks.ollama.progress import Status
from callbacks.ollama.runtime import Runtime

__all__ = ["OllamaModel", "Runtime", "Status"]
