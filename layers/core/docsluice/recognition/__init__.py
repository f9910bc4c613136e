"""Words for what a file holds only as pixels: OCR for scanned pages, and descriptions for figures."""
