"""Tools from MCP servers. The SDK is slow to import, so only a server's own thread does that."""

from callbacks.tools.mcp.servers import McpServers, ServerStatus, ToolStatus

__all__ = ["McpServers", "ServerStatus", "ToolStatus"]
