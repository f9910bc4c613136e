"""A result as one HTML page that needs nothing from outside."""

from docsluice.writers.viewer.page import HTML_START, viewer_html

__all__ = ["HTML_START", "viewer_html"]
