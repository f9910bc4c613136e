"""The `docsluice` command. Modules here import the rest of the package late, so that `--help` is instant."""
