"""The Markdown that blocks hold: text made safe, styled runs, and tables."""
