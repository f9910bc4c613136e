from tests.stack.fakes.fixtures import clock, docmind, vision  # noqa: F401
