"""An indexer's view of the stack: a queue that a rule fills with its outcomes."""

import json
import uuid
from collections import defaultdict


class Subscriber:
    def __init__(self, emulator, stack_name):
        self._sqs, self._heard = emulator.client("sqs"), defaultdict(list)
        self.times = {}
        """When each outcome that has been heard was first announced, by document id and revision."""
        name = f"subscriber-{uuid.uuid4().hex}"
        self._url = self._sqs.create_queue(QueueName=name)["QueueUrl"]
        arn = self._sqs.get_queue_attributes(QueueUrl=self._url, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
        events = emulator.client("events")
        events.put_rule(
            Name=name, EventPattern=json.dumps({"source": ["docsluice"], "detail": {"stack": [stack_name]}})
        )
        events.put_targets(Rule=name, Targets=[{"Id": "queue", "Arn": arn}])

    def heard(self, document_id=None):
        """Return the detail of each event so far, for one document or for all."""
        self.listen()
        return self.heard_before(document_id)

    def heard_before(self, document_id):
        """Like `heard`, but only as far as the last `listen`."""
        return list(self._heard[document_id])

    def listen(self):
        while messages := self._sqs.receive_message(
            QueueUrl=self._url, MaxNumberOfMessages=10, VisibilityTimeout=43_200, MessageSystemAttributeNames=["All"]
        ).get("Messages"):
            for message in messages:
                detail = json.loads(message["Body"])["detail"]
                for about in (None, detail["document_id"]):
                    self._heard[about].append(detail)
                sent = int(message["Attributes"]["SentTimestamp"]) / 1000
                self.times.setdefault((detail["document_id"], detail["revision"]), sent)
            receipts = [{"Id": str(index), "ReceiptHandle": got["ReceiptHandle"]} for index, got in enumerate(messages)]
            self._sqs.delete_message_batch(QueueUrl=self._url, Entries=receipts)
