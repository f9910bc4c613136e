"""OpenDocument text, spreadsheets and presentations, zipped or flat, written as DOCX, XLSX and PPTX for our readers."""
