"""The network: Document Mind, and the OCR and vision engines."""
