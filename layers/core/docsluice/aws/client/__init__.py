"""A deployed stack from outside, with the caller's own AWS credentials: for the command line and the loaders."""
