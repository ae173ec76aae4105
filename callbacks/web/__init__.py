"""The page. The only package that imports Gradio."""

from callbacks.web.owner import serve

__all__ = ["serve"]
