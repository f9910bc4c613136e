"""Documents on this machine: parsed side by side, kept in step with their folder, and searched."""
