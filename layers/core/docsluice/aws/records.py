"""The table of records. Every write is conditional on the revision that was read."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from re import fullmatch
from time import time
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from boto3.dynamodb.types import TypeDeserializer, TypeSerializer

from docsluice.aws.record import Record, Status, timestamp
from docsluice.errors import ParseError

if TYPE_CHECKING:
    from mypy_boto3_dynamodb import DynamoDBClient

Agenda = Literal["waiting", "running", "chores"]
"""Why a record needs attention. A record that needs none is left out of that index."""

_SETTLE_SECONDS = 120
_ID = r"[a-z0-9-]{1,80}"


class RecordPage(NamedTuple):
    records: list[Record]
    cursor: str | None


@dataclass(frozen=True)
class Records:
    client: "DynamoDBClient"
    table: str

    def get(self, document_id: str) -> Record | None:
        if not fullmatch(_ID, document_id):
            return None
        reply = self.client.get_item(TableName=self.table, Key={"document_id": {"S": document_id}}, ConsistentRead=True)
        return _record(reply["Item"]) if "Item" in reply else None

    def update(self, document_id: str, change: Callable[[Record | None], Record | None]) -> Record | None:
        """Apply `change` to the newest record, again if someone else writes first, and return the record after it.

        `change` returns None to leave the record as it is.
        """
        while True:
            record = self.get(document_id)
            changed = change(record)
            if changed is None or changed == record:
                return record
            changed = changed.but(revision=changed.revision + 1, updated_at=timestamp())
            try:
                self.client.put_item(
                    TableName=self.table,
                    Item=_item(changed),
                    ConditionExpression="attribute_not_exists(document_id) OR revision = :read",
                    ExpressionAttributeValues={":read": {"N": str(changed.revision - 1)}},
                )
            except self.client.exceptions.ConditionalCheckFailedException:
                continue
            return changed

    def page(self, status: Status, limit: int = 100, cursor: str | None = None) -> RecordPage:
        """Return records of one status, the last changed first. The index may lag a moment behind `get`."""
        start: dict[str, Any] = {"ExclusiveStartKey": _start_key(status, cursor)} if cursor else {}
        reply = self.client.query(
            TableName=self.table,
            IndexName="by-status",
            KeyConditionExpression="#status = :status",
            ExpressionAttributeNames={"#status": "status"},
            ExpressionAttributeValues={":status": {"S": status}},
            ScanIndexForward=False,
            Limit=limit,
            **start,
        )
        last = reply.get("LastEvaluatedKey")
        place = f"{last['updated_at']['S']} {last['document_id']['S']}" if last else ""
        return RecordPage(
            [_record(item) for item in reply["Items"]], urlsafe_b64encode(place.encode()).decode() or None
        )

    def with_status(self, status: Status) -> Iterator[Record]:
        page = self.page(status)
        yield from page.records
        while page.cursor:
            page = self.page(status, cursor=page.cursor)
            yield from page.records

    def due(self, agenda: Agenda, limit: int, by: float = 2**40) -> list[str]:
        """Return the ids of up to `limit` records on an agenda, the longest due first."""
        reply = self.client.query(
            TableName=self.table,
            IndexName="by-agenda",
            KeyConditionExpression="agenda = :agenda AND due_at <= :by",
            ExpressionAttributeValues={":agenda": {"S": agenda}, ":by": {"N": str(int(by))}},
            Limit=limit,
        )
        return [item["document_id"]["S"] for item in reply["Items"]]


def _agenda(record: Record) -> tuple[Agenda, int] | None:
    if run := record.run:
        if run.place == "waiting":
            return "waiting", run.started_at
        return ("running" if run.place == "workflow" else "chores"), run.expires_at
    if record.outbox:
        return "chores", int(time()) + _SETTLE_SECONDS
    return ("chores", record.tidy_at) if record.tidy_at else None


def _item(record: Record) -> dict[str, Any]:
    fields = record.model_dump(mode="json", exclude_none=True)
    if agenda := _agenda(record):
        fields["agenda"], fields["due_at"] = agenda
    return {name: TypeSerializer().serialize(value) for name, value in fields.items()}


def _record(item: dict[str, Any]) -> Record:
    fields = {name: TypeDeserializer().deserialize(value) for name, value in item.items()}
    return Record.model_validate(fields, extra="ignore")


def _start_key(status: Status, cursor: str) -> dict[str, Any]:
    try:
        place = fullmatch(rf"([0-9T:.+-]{{29}}) ({_ID})", urlsafe_b64decode(cursor).decode())
    except ValueError:
        place = None
    if place is None:
        raise ParseError("invalid_request", "The cursor is not one that a page gave. Start again without it.")
    return {"status": {"S": status}, "updated_at": {"S": place[1]}, "document_id": {"S": place[2]}}
