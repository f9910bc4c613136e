"""Chunks for retrieval frameworks, from local files or from a deployed stack."""
