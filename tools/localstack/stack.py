"""The real template, built and deployed by SAM CLI, on the emulator."""

import json
import signal
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from docsluice.aws.hints import Queue
from docsluice.aws.ledger import Ledger
from docsluice.aws.records import Records
from docsluice.aws.results import Results
from docsluice.ids import document_id
from tools.localstack.build import local_copy, sam_build
from tools.localstack.emulator import run_emulator
from tools.localstack.notes import Notes
from tools.localstack.tools import SAM, run, wait_for
from tools.paths import ROOT

QUEUES = ("Queue", "BackfillQueue", "DeadLetters")


class LocalStack:
    name = "docsluice"

    def __init__(self, emulator, folder, root=ROOT):
        self.emulator, self.client = emulator, emulator.client
        self.folder, self.notes = folder, Notes(folder / "notes")
        self.client("s3").create_bucket(Bucket="artifacts")
        self.build_from(root)

    def build_from(self, root):
        """Build a checkout of the project, for the next deployment."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        self.build = folder / "build"
        sam_build(self.build, root)
        self.template = local_copy(self.build, folder / "local", self.notes.folder, root)

    def deploy(self, **parameters):
        """Create or update the stack."""
        self.parameters = parameters
        overrides = self.folder / "parameters.yaml"
        overrides.write_text(json.dumps({name: str(value) for name, value in parameters.items()}))
        self.sam_deploy(
            *("--stack-name", self.name, "--s3-bucket", "artifacts", "--capabilities", "CAPABILITY_IAM"),
            *("--parameter-overrides", f"file://{overrides}"),
        )

    def sam_deploy(self, *options):
        """Run `sam deploy` in the stack's own folder, away from any samconfig.toml for a real account."""
        run(
            *(SAM, "deploy", "--template", self.template, "--no-confirm-changeset", "--no-fail-on-empty-changeset"),
            *options,
            cwd=self.folder,
            **self.emulator.environment,
            SAM_CLI_POLL_DELAY="0.5",
        )
        cloudformation = self.client("cloudformation")
        [described] = cloudformation.describe_stacks(StackName=self.name)["Stacks"]
        resources = cloudformation.describe_stack_resources(StackName=self.name)["StackResources"]
        self.deployed = {entry["ParameterKey"]: entry["ParameterValue"] for entry in described["Parameters"]}
        self.outputs = {output["OutputKey"]: output["OutputValue"] for output in described["Outputs"]}
        self.resources = {entry["LogicalResourceId"]: entry["PhysicalResourceId"] for entry in resources}
        self.inbox = self.outputs["InboxBucket"]
        self.api_url = f"{self.emulator.endpoint}/_aws/execute-api/{self.resources['Api']}/v1"
        self.ledger = Ledger(self.client("dynamodb"), self.outputs.get("LedgerTable"))
        self.records = Records(self.client("dynamodb"), self.outputs["RecordsTable"], self.ledger)
        self.results = Results(self.client("s3"), self.outputs["ResultsBucket"])
        self.queue = Queue(self.client("sqs"), self.outputs["QueueUrl"])

    @contextmanager
    def updated(self, **parameters):
        """Change parameters for the length of a block. Each change is a deployment, and takes seconds."""
        before = self.parameters
        self.deploy(**(before | parameters))
        try:
            yield
        finally:
            self.deploy(**before)

    def put(self, key, data, bucket=None):
        """Upload a file, and return its ETag."""
        return self.client("s3").put_object(Bucket=bucket or self.inbox, Key=key, Body=data)["ETag"]

    def put_quietly(self, key, data, bucket):
        """Upload to a watched bucket without an event."""
        configure = self.client("s3").put_bucket_notification_configuration
        configure(Bucket=bucket, NotificationConfiguration={})
        self.put(key, data, bucket)
        configure(Bucket=bucket, NotificationConfiguration={"EventBridgeConfiguration": {}})

    def delete(self, key, bucket=None):
        self.client("s3").delete_object(Bucket=bucket or self.inbox, Key=key)

    def record(self, key, bucket=None):
        return self.records.get(document_id(key, bucket or self.inbox))

    def wait(self, key, until=lambda record: True, bucket=None, seconds=300):
        """Return the record once its run has ended and been settled, and `until` holds for it."""

        def settled():
            record = self.record(key, bucket)
            return record and record.status != "processing" and not record.outbox and until(record) and record

        try:
            return wait_for(settled, f"the record of {key}", seconds)
        except TimeoutError as error:
            error.add_note(f"{self.record(key, bucket)!r}\n{self.logs()[-4000:]}")
            raise

    def wait_until_idle(self, seconds=300):
        """Look twice, because work passes from the queue to the state machine to the janitor with a moment between."""

        def is_idle():
            if self._has_work():
                return False
            time.sleep(2)
            return not self._has_work()

        wait_for(is_idle, "the stack to fall idle", seconds, pause=1)

    def _has_work(self):
        names = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
        for url in (self.resources[name] for name in QUEUES if name in self.resources):
            counts = self.client("sqs").get_queue_attributes(QueueUrl=url, AttributeNames=names)["Attributes"]
            if any(int(counts[name]) for name in names):
                return True
        return bool(self.executions(statusFilter="RUNNING"))

    def parse(self, key, data, bucket=None, seconds=300):
        """Upload a file, and return its record when that is about this upload."""
        etag = self.put(key, data, bucket)
        return self.wait(key, lambda record: record.version and record.version.etag == etag, bucket, seconds)

    def result_files(self, record):
        prefix = record.result.prefix
        return {key.removeprefix(prefix): self.results.read(key) for key in self.results.etags(prefix)}

    def invoke(self, function, event):
        reply = self.client("lambda").invoke(FunctionName=self.resources[function], Payload=json.dumps(event))
        return json.load(reply["Payload"])

    def sweep(self, seconds_ahead=0):
        """Do now what the janitor does each minute, with its clock moved on if so asked."""
        clock = datetime.now(UTC) + timedelta(seconds=seconds_ahead)
        assert self.invoke("JanitorFunction", {"source": "aws.events", "time": clock.isoformat()}) == {}

    def take_inventory(self):
        """Start an inventory now, without the pause before it, and return when it has queued all its hints."""
        progress = self.ledger.progress()
        if progress.phase != "filing":
            self.ledger.save_progress(progress.replace(phase="inbox", cursor="", files=0, recorded=0, next_at=0))
        while not self.ledger.progress().next_at:
            self.sweep()

    def variables(self, function):
        """Return the environment that a deployed function has."""
        configuration = self.client("lambda").get_function_configuration(FunctionName=self.resources[function])
        return {name: str(value) for name, value in configuration["Environment"]["Variables"].items()}

    def executions(self, **filters):
        pages = self.client("stepfunctions").get_paginator("list_executions")
        return list(pages.paginate(stateMachineArn=self.outputs["WorkflowArn"], **filters).search("executions"))

    def logs(self):
        pages = self.client("logs").get_paginator("filter_log_events").paginate(logGroupName=self.outputs["LogGroup"])
        lines = (event["message"] for page in pages for event in page["events"])
        return "\n".join(line for line in lines if not line.startswith(("START ", "END ", "REPORT ")))


@contextmanager
def local_stack(wait_scale=1.0, root=ROOT):
    """Yield a built stack, ready to `deploy`. It has a port and a folder of its own, so several can run at once."""
    with tempfile.TemporaryDirectory(prefix="docsluice-") as name, run_emulator(Path(name), wait_scale) as emulator:
        yield LocalStack(emulator, Path(name), root)


def end_on_signals():
    """Let a script unwind, and so stop its emulator, however it is told to end."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
