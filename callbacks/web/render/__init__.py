"""Turns as HTML. Pure functions, styled by `styles/turn.css`, with no need of Gradio."""
