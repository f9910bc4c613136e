from tools.fakes.fixtures import clock, docmind, vision  # noqa: F401
