"""A result as one HTML page that needs nothing from outside."""

from docsluice.writers.viewer.page import viewer_html

__all__ = ["viewer_html"]
