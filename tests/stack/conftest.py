"""One deployed stack for the whole session. Tests share it, so each uses keys of its own."""

import pytest

from tools.localstack.providers import stack_with_fakes


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # It checks the calls that all the tests before it caused.
    items.sort(key=lambda item: item.path.name == "test_rights.py")
    for item in items:
        if "stack" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("stack"))


@pytest.fixture(scope="session")
def stack():
    with stack_with_fakes() as stack:
        yield stack


@pytest.fixture
def fake_docmind(stack):
    """The stack's Document Mind, with nothing left over from another test."""
    stack.docmind.__init__()
    yield stack.docmind
    stack.docmind.__init__()


@pytest.fixture
def fake_vision(stack):
    stack.vision.__init__()
    yield stack.vision
    stack.vision.__init__()
