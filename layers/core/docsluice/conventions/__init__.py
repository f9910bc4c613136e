"""What people type in any format: section numbers, list markers, captions, page numbers, sentences and amounts."""
