import json
from urllib.parse import quote_plus

from hypothesis import given
from hypothesis import strategies as st

from docsluice.aws.claim import Ticket
from docsluice.aws.hints import Hint, Queue, hints_in
from docsluice.aws.record import new_run_id

KEYS = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0") | st.sampled_from("+% /2F"), min_size=1
)


def keys_in(message):
    return [hint.key for hint in hints_in(message)]


@given(KEYS)
def test_a_key_is_found_however_an_event_spells_it(key):
    def from_eventbridge(spelling):
        return {"source": "aws.s3", "detail": {"bucket": {"name": "b"}, "object": {"key": spelling}}}

    encoded = quote_plus(key, safe="/")
    assert key in keys_in(from_eventbridge(key))
    assert key in keys_in(from_eventbridge(encoded))
    assert keys_in({"Records": [{"s3": {"bucket": {"name": "b"}, "object": {"key": encoded}}}]}) == [key]


@given(KEYS, st.integers(0, 99_999))
def test_any_key_gives_a_legal_execution_name(key, leg):
    name = Ticket(document_id=Hint(bucket="b", key=key + "x" * 100).document_id, run_id=new_run_id(), leg=leg).execution

    assert len(name) <= 80
    assert set(name) <= set("abcdefghijklmnopqrstuvwxyz0123456789-")


def test_a_sidecars_event_is_about_its_file():
    event = {"source": "aws.s3", "detail": {"bucket": {"name": "b"}, "object": {"key": "hr/a.pdf.metadata.json"}}}

    assert keys_in(event) == ["hr/a.pdf"]


def test_the_test_event_of_a_new_notification_names_nothing():
    assert hints_in({"Service": "Amazon S3", "Event": "s3:TestEvent", "Bucket": "b"}) == []


def test_queued_hints_arrive_as_they_were_sent(emulator):
    sqs = emulator.client("sqs")
    queue = Queue(sqs, sqs.create_queue(QueueName="hints")["QueueUrl"])
    hints = [Hint(bucket="b", key=f"{number} a+b%20\x01中\uffff", retry=number == 3) for number in range(23)]

    queue.send(iter(hints))

    received = []
    while messages := sqs.receive_message(QueueUrl=queue.url, MaxNumberOfMessages=10).get("Messages"):
        received += (hint for message in messages for hint in hints_in(json.loads(message["Body"])))
    assert received == hints
