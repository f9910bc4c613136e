"""The emulator enforces no IAM, so hold each call that the functions really made against their deployed policies."""

import json
from fnmatch import fnmatchcase
from itertools import product

import pytest

from docsluice.aws.claim import Ticket
from docsluice.aws.ledger import Holder
from tools.fakes.files import damaged_docx, scanned_pdf
from tools.localstack.tools import REGION, wait_for

NAMES = ("Router", "Reader", "Ocr", "DocMind", "Vision", "Publisher", "Janitor", "Api")
FUNCTIONS = [f"{name}Function" for name in NAMES]
SHAPES = {
    "ListObjectsV2": ("s3:ListBucket", "arn:aws:s3:::{Bucket}"),
    "HeadObject": ("s3:GetObject", "arn:aws:s3:::{Bucket}/{Key}"),
    "GetObject": ("s3:GetObject", "arn:aws:s3:::{Bucket}/{Key}"),
    "PutObject": ("s3:PutObject", "arn:aws:s3:::{Bucket}/{Key}"),
    "DeleteObject": ("s3:DeleteObject", "arn:aws:s3:::{Bucket}/{Key}"),
    "DeleteObjects": ("s3:DeleteObject", "arn:aws:s3:::{Bucket}/{Key}"),
    # What boto3 calls it when it signs an upload form. The upload is made with the signer's rights.
    "CreateBucket": ("s3:PutObject", "arn:aws:s3:::{Bucket}/any key"),
    "GetItem": ("dynamodb:GetItem", "arn:aws:dynamodb:{here}:table/{TableName}"),
    "PutItem": ("dynamodb:PutItem", "arn:aws:dynamodb:{here}:table/{TableName}"),
    "UpdateItem": ("dynamodb:UpdateItem", "arn:aws:dynamodb:{here}:table/{TableName}"),
    "DeleteItem": ("dynamodb:DeleteItem", "arn:aws:dynamodb:{here}:table/{TableName}"),
    "BatchGetItem": ("dynamodb:BatchGetItem", "arn:aws:dynamodb:{here}:table/{TableName}"),
    "Scan": ("dynamodb:Scan", "arn:aws:dynamodb:{here}:table/{TableName}"),
    "Query": ("dynamodb:Query", "arn:aws:dynamodb:{here}:table/{TableName}/index/{IndexName}"),
    "PutEvents": ("events:PutEvents", "arn:aws:events:{here}:event-bus/default"),
    "StartExecution": ("states:StartExecution", "{stateMachineArn}"),
    "DescribeExecution": ("states:DescribeExecution", "{executionArn}"),
    "SendMessageBatch": ("sqs:SendMessage", "arn:aws:sqs:{here}:{Queue}"),
    "GetSecretValue": ("secretsmanager:GetSecretValue", "{SecretId}"),
}


def rights_needed(call):
    if call["operation"] == "TransactWriteItems":  # IAM knows only the writes in it
        for kind, table in call["Writes"]:
            yield from rights_needed(call | {"operation": f"{kind}Item", "TableName": table})
        return
    action, resource = SHAPES[call["operation"]]
    names = call | {"here": f"{REGION}:000000000000", "Queue": call.get("QueueUrl", "").rpartition("/")[2]}
    for key, table in product(call["Keys"] or [call.get("Key")], call["Tables"] or [call.get("TableName")]):
        yield action, resource.format_map(names | {"Key": key, "TableName": table})
    if action == "s3:GetObject":  # or S3 would answer 403 for a missing object
        yield "s3:ListBucket", f"arn:aws:s3:::{call['Bucket']}"


def grants(stack, function):
    """Each pair of action and resource that the function's role allows, but for writing its logs."""
    iam, role = stack.client("iam"), stack.resources[f"{function}Role"]
    documents = [
        iam.get_role_policy(RoleName=role, PolicyName=name)["PolicyDocument"]
        for name in iam.list_role_policies(RoleName=role)["PolicyNames"]
    ]
    for attached in iam.list_attached_role_policies(RoleName=role)["AttachedPolicies"]:
        if attached["PolicyName"] != "AWSLambdaBasicExecutionRole":
            current = iam.get_policy(PolicyArn=attached["PolicyArn"])["Policy"]["DefaultVersionId"]
            version = iam.get_policy_version(PolicyArn=attached["PolicyArn"], VersionId=current)
            documents.append(version["PolicyVersion"]["Document"])
    statements = [statement for document in documents for statement in document["Statement"] if statement]
    assert {statement["Effect"] for statement in statements} == {"Allow"}
    return {
        (action, resource)
        for statement in statements
        for action in listed(statement["Action"])
        for resource in listed(statement["Resource"])
    }


def listed(value):
    return value if isinstance(value, list) else [value]


def allows(granted, action, resource):
    return any(fnmatchcase(action, actions) and fnmatchcase(resource, resources) for actions, resources in granted)


@pytest.fixture(scope="module")
def calls(stack):
    """Those of the whole session, with enough on top for each function to have worked."""
    stack.docmind.__init__()
    for key, data in {"md": b"# Rights", "docx": damaged_docx("rights"), "pdf": scanned_pdf(1)}.items():
        assert stack.parse(f"team/rights.{key}", data, "watched").status == "succeeded"
        stack.delete(f"team/rights.{key}", "watched")
        stack.wait(f"team/rights.{key}", lambda record: record.status == "deleted", "watched")
    local_ocr = json.dumps(json.loads(stack.parameters["MoreSettings"]) | {"ocr": "rapidocr"})
    with stack.updated(MoreSettings=local_ocr):
        assert stack.parse("rights.pdf", scanned_pdf(1)).status == "succeeded"
    stack.put_quietly("rights.md", b"# Found by the inventory", stack.inbox)
    stack.take_inventory()
    ticket = Ticket(document_id="none", run_id="none", slots=("local-0",))  # the sweep looks for its execution
    holder = Holder(execution=ticket.execution, input=json.dumps(ticket.model_dump() | {"next": "Done"}), since=0)
    stack.wait_until_idle()
    stack.records.client.transact_write_items(TransactItems=[stack.ledger.taking("local-0", holder, "")])
    stack.sweep()
    wait_for(lambda: not stack.ledger.holders(), "the slot to be freed")
    request = {"requestId": "1", "stage": "v1"}
    listing = {
        "httpMethod": "GET",
        "path": "/documents",
        "resource": "/documents",
        "headers": {},
        "requestContext": request,
    }
    assert stack.invoke("ApiFunction", listing)["statusCode"] == 200
    wait_for(lambda: {call["function"] for call in stack.notes.calls()} == set(FUNCTIONS), "a call by each function")
    return stack.notes.calls()


@pytest.mark.parametrize("function", FUNCTIONS)
def test_each_call_that_a_function_made_is_allowed(stack, calls, function):
    granted = grants(stack, function)
    needed = {right for call in calls if call["function"] == function for right in rights_needed(call)}

    assert [right for right in needed if not allows(granted, *right)] == []
    assert [right for right in granted if "*" in right[0] or right[1] == "*"] == []


def test_each_dangerous_right_is_held_only_by_those_that_need_it(stack):
    granted = {function.removesuffix("Function"): grants(stack, function) for function in FUNCTIONS}
    inbox, results = f"arn:aws:s3:::{stack.inbox}", f"arn:aws:s3:::{stack.results.bucket}"

    def holders(action, resource):
        return {name for name, rights in granted.items() if allows(rights, action, resource)}

    assert holders("secretsmanager:GetSecretValue", stack.parameters["DocMindSecretArn"]) == {"DocMind"}
    assert holders("secretsmanager:GetSecretValue", stack.parameters["VisionSecretArn"]) == {"Vision"}
    assert holders("s3:PutObject", f"{results}/documents/a") == {"Router", "Publisher"}
    assert holders("states:StartExecution", stack.outputs["WorkflowArn"]) == {"Router", "Janitor", "Api"}
    assert holders("s3:GetObject", "arn:aws:s3:::watched/other-team/a") == set()
    for action in ("s3:PutObject", "s3:DeleteObject"):
        assert holders(action, f"{inbox}/a") == {"Api"}
        assert holders(action, "arn:aws:s3:::watched/team/a") == set()
    assert holders("s3:PutBucketNotification", "arn:aws:s3:::watched") == set()


def test_the_logs_feed_the_failures_alarm_and_hold_no_secret_or_content(stack, calls):
    assert stack.parse("private.md", b"# Words that no log may hold").status == "succeeded"
    assert stack.parse("private.docx", b"\0\1\2\3 Words that no log may hold").status == "failed"
    [alarm] = stack.client("cloudwatch").describe_alarms(AlarmNames=[stack.resources["FailuresAlarm"]])["MetricAlarms"]

    def failures():
        return [
            json.loads(line)
            for line in stack.logs().splitlines()
            if '"CloudWatchMetrics"' in line and '"Failed"' in line
        ]

    [logged, *_] = wait_for(failures, "the metric")
    [metric] = logged["_aws"]["CloudWatchMetrics"]
    assert (metric["Namespace"], metric["Metrics"][0]["Name"]) == (alarm["Namespace"], alarm["MetricName"])
    assert [{"Name": name, "Value": logged[name]} for name in metric["Dimensions"][0]] == alarm["Dimensions"]
    logs = stack.logs()
    for private in ("no log may hold", stack.docmind.key_secret, stack.vision.api_key, "Signature="):
        assert private not in logs
