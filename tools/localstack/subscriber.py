"""An indexer's view of the stack: a queue that a rule fills with its outcomes."""

import json
import uuid


class Subscriber:
    def __init__(self, emulator, stack_name):
        self._sqs, self._heard = emulator.client("sqs"), []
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
        while messages := self._sqs.receive_message(
            QueueUrl=self._url, MaxNumberOfMessages=10, VisibilityTimeout=43_200, MessageSystemAttributeNames=["All"]
        ).get("Messages"):
            for message in messages:
                self._heard.append(detail := json.loads(message["Body"])["detail"])
                sent = int(message["Attributes"]["SentTimestamp"]) / 1000
                self.times.setdefault((detail["document_id"], detail["revision"]), sent)
        return [detail for detail in self._heard if document_id in (None, detail["document_id"])]
