"""The `docsluice` command."""

import sys


def main() -> None:
    """Run a command. `search` goes round Typer, which takes longer to start than a search takes."""
    if sys.argv[1:2] == ["search"]:
        from docsluice.cli.search import search

        search(sys.argv[2:])
    else:
        from docsluice.cli.app import app

        app(prog_name="docsluice")


if __name__ == "__main__":
    main()
