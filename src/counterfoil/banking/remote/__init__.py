"""`CoreBanking` over MCP: the contract, the core that calls it, and the server that offers it."""
