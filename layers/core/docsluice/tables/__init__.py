"""What the tables of every format share: building the grid, and finding its header rows."""
