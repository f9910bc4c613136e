"""One deployed stack for the whole session. Tests share it, so each uses keys of its own."""

import pytest

from tests.stack.fakes.docmind import FakeDocMind
from tests.stack.fakes.vision import FakeVision
from tests.stack.local.providers import provider_parameters
from tests.stack.local.stack import local_stack
from tests.stack.local.subscriber import Subscriber


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "stack" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("stack"))


@pytest.fixture(scope="session")
def stack():
    """Local readers first, both fake providers behind them, the Bedrock export, and s3://watched/team/ watched."""
    with FakeDocMind() as docmind, FakeVision() as vision, local_stack(wait_scale=0.05) as stack:
        stack.docmind, stack.vision = docmind, vision
        stack.subscriber = Subscriber(stack.emulator, stack.name)
        s3 = stack.client("s3")
        s3.create_bucket(Bucket="watched")
        s3.put_object(Bucket="watched", Key="team/from-before.md", Body=b"# Here before the stack\n")
        s3.put_bucket_notification_configuration(
            Bucket="watched", NotificationConfiguration={"EventBridgeConfiguration": {}}
        )
        stack.deploy(
            **provider_parameters(stack.emulator, docmind, vision),
            Routing="local-first",
            BedrockExport="true",
            WatchBucket="watched",
            WatchPrefix="team/",
        )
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
