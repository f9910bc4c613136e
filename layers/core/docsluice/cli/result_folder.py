"""Moved to local/results.py."""

from docsluice.local.results import write_files as write_files
