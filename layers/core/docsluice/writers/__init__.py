"""Documents and chunks to other formats."""
