"""A folder of documents for an agent, over the Model Context Protocol. Needs the extra `mcp`."""
