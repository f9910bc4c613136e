"""A stack that talks to the fake providers. For tests alone: what they answer is no parse."""

import json
from contextlib import contextmanager

from tools.fakes.docmind import FakeDocMind
from tools.fakes.vision import FakeVision
from tools.localstack.stack import local_stack
from tools.localstack.subscriber import Subscriber
from tools.paths import ROOT


@contextmanager
def stack_with_fakes(root=ROOT, **settings):
    """Yield a stack with both fakes behind the local readers, the Bedrock export, and s3://watched/team/ watched."""
    with FakeDocMind() as docmind, FakeVision() as vision, local_stack(0.05, root) as stack:
        stack.docmind, stack.vision = docmind, vision
        stack.subscriber = Subscriber(stack.emulator, stack.name)
        s3 = stack.client("s3")
        s3.create_bucket(Bucket="watched")
        s3.put_object(Bucket="watched", Key="team/from-before.md", Body=b"# Here before the stack\n")
        s3.put_bucket_notification_configuration(
            Bucket="watched", NotificationConfiguration={"EventBridgeConfiguration": {}}
        )
        stack.deploy(
            **provider_parameters(stack.emulator, docmind, vision, **settings),
            Routing="local-first",
            BedrockExport="true",
            WatchBucket="watched",
            WatchPrefix="team/",
            MaxDocMindJobs=4,
        )
        yield stack


def provider_parameters(emulator, docmind, vision, **settings):
    """Store the fakes' credentials as secrets, and return the stack parameters that name them."""

    def secret(**members):
        name = f"secret-{len(secrets.list_secrets()['SecretList'])}"
        return secrets.create_secret(Name=name, SecretString=json.dumps(members))["ARN"]

    secrets = emulator.client("secretsmanager")
    addresses = {name: value for name, value in docmind.settings.items() if "access_key" not in name}
    return {
        "DocMindSecretArn": secret(accessKeyId=docmind.key_id, accessKeySecret=docmind.key_secret),
        "VisionSecretArn": secret(apiKey=vision.api_key),
        "VisionBaseUrl": vision.settings["vision_base_url"],
        "MoreSettings": json.dumps(addresses | settings),
    }
