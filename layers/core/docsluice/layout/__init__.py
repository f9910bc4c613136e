"""A page of words, rulings and pictures becomes blocks. Nothing here knows PDFium or OCR."""
