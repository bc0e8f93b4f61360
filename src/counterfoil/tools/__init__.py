"""What an assistant, a language model or an MCP client may look up and prepare, under one table of permissions."""
