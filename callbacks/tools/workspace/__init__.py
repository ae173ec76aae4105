"""Tools that work in one folder."""

from callbacks.tools.workspace.tools import workspace_tools

__all__ = ["workspace_tools"]
