"""Bytes to blocks: one module or folder for each format."""
