"""A `World` that clients can find by name, as they find a deployed stack."""

import json

import pytest

from tests.aws.conftest import emulator, table_properties, world

__all__ = ["deployed", "emulator", "table_properties", "world"]

PARAMETERS = {
    **dict.fromkeys(("DocMindSecretArn", "VisionSecretArn", "VisionBaseUrl", "WatchBucket", "WatchPrefix"), ""),
    "Routing": "auto",
    "MoreSettings": "{}",
}


class Deployed:
    def __init__(self, world):
        self.world, self.name = world, world.stack.name
        self.backfill_url = world.new_queue(f"{self.name}-backfill")

    def describe(self, name, outputs=True, without=(), **parameters):
        """Make a CloudFormation stack that holds nothing but the parameters and the outputs."""
        stack = self.world.stack
        values = {"InboxBucket": stack.inbox_bucket, "ResultsBucket": stack.results_bucket}
        values |= {"RecordsTable": stack.table, "LedgerTable": stack.ledger_table}
        values |= {"QueueUrl": stack.queue_url, "BackfillQueueUrl": self.backfill_url}
        template = {
            "Parameters": {key: {"Type": "String", "Default": text} for key, text in (PARAMETERS | parameters).items()},
            "Resources": {"Nothing": {"Type": "AWS::CloudFormation::WaitConditionHandle"}},
            "Outputs": {key: {"Value": value} for key, value in values.items() if outputs and key not in without},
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
        return self.world.route(self.world.queued() + self.world.queued(self.backfill_url))


@pytest.fixture
def deployed(world, monkeypatch):
    for name in ("AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_REGION", "AWS_SESSION_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    deployed = Deployed(world)
    deployed.describe("plain")
    return deployed
