"""Runs a turn. Knows nothing of HTTP or Gradio."""
