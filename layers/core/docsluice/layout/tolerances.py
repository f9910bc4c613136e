"""The measures by which the page steps decide. The table finder and the document steps have their own."""

# Shares
MOST = 0.7
"""Of rows or lines, for a pattern to count as theirs."""
MARGIN = 0.1
"""Of the page's height, at its top and bottom, where headers and footers stand."""
SAME_ROW = 0.45
"""Of the lower line's height, that two lines in one row have in common."""
LARGER = 1.15
"""Of another size, for type to look larger."""

# In font sizes
LINE_OVERLAP = 0.25
"""How far a line may reach into the one above."""
NARROWEST_GUTTER = 0.5
COLUMN_WIDTH = 12
"""A line this long is running text, and no label."""
PARAGRAPH_GAP = 0.6
"""White that parts two paragraphs, or two rows of labels and values."""
SECTION_GAP = 2.5
"""White right across the columns, after which they start afresh."""
WIDEST_PITCH = 2.2
"""From one line's top to the next, in a block of text."""

# In points
DISPLAY_SIZE = 13.5
"""Larger type is for titles."""
MARGIN_GAP = 6
"""White that parts a header or footer from the body."""

# Counts
CARD_LINES = 8
"""With more lines, titled columns side by side are more likely a table."""
