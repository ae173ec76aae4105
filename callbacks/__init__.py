"""Callback Chat: tool calling for small local models."""
