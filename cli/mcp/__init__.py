"""The MCP server. Only `command` is loaded with the command line: the SDK is slow to import."""
