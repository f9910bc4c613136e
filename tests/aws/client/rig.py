"""A `World` that clients can find by name, as they find a deployed stack."""

import json

import pytest

from docsluice.aws.hints import hints_in
from docsluice.aws.lifecycle import reconcile
from tests.aws.conftest import emulator, table_properties, world

__all__ = ["deployed", "emulator", "table_properties", "world"]

PARAMETERS = {
    **dict.fromkeys(("DocMindSecretArn", "VisionSecretArn", "VisionBaseUrl", "WatchBucket", "WatchPrefix"), ""),
    "Routing": "auto",
    "MoreSettings": "{}",
}


class Deployed:
    def __init__(self, world):
        self.world, self.name, self.sqs = world, world.stack.name, world.emulator.client("sqs")
        self.queue_url = self.sqs.create_queue(QueueName=self.name)["QueueUrl"]

    def describe(self, name, outputs=True, **parameters):
        """Make a CloudFormation stack that holds nothing but the parameters and the outputs."""
        stack = self.world.stack
        values = {"InboxBucket": stack.inbox_bucket, "ResultsBucket": stack.results_bucket}
        values |= {"RecordsTable": stack.table, "QueueUrl": self.queue_url}
        template = {
            "Parameters": {key: {"Type": "String", "Default": text} for key, text in (PARAMETERS | parameters).items()},
            "Resources": {"Nothing": {"Type": "AWS::CloudFormation::WaitConditionHandle"}},
            "Outputs": {key: {"Value": value} for key, value in values.items() if outputs},
        }
        cloudformation = self.world.emulator.client("cloudformation")
        self.name = f"{stack.name}-{name}"
        cloudformation.create_stack(StackName=self.name, TemplateBody=json.dumps(template))
        cloudformation.get_waiter("stack_create_complete").wait(
            StackName=self.name, WaiterConfig={"Delay": 0.05, "MaxAttempts": 2_000}
        )
        return self.name

    def drain(self):
        """Do the router's work, and return the hints that were queued."""
        hints = []
        while messages := self.sqs.receive_message(QueueUrl=self.queue_url, MaxNumberOfMessages=10).get("Messages"):
            for message in messages:
                hints += hints_in(json.loads(message["Body"]))
                self.sqs.delete_message(QueueUrl=self.queue_url, ReceiptHandle=message["ReceiptHandle"])
        for hint in hints:
            reconcile(self.world.stack, hint, seconds_left=120)
        self.world.run_all()
        return hints


@pytest.fixture
def deployed(world, monkeypatch):
    for name in ("AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_REGION", "AWS_SESSION_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    deployed = Deployed(world)
    deployed.describe("plain")
    return deployed
