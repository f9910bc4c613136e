"""`make stack`: keep a local stack up until it is interrupted."""

import shlex
import signal

from tools.localstack.stack import end_on_signals, local_stack


def directions(stack):
    environment = stack.emulator.environment | {"API_URL": stack.api_url}
    variables = " ".join(f"{name}={shlex.quote(value)}" for name, value in environment.items())
    return f"""
The stack "{stack.name}" is up. Ctrl-C stops it and discards its data.

  Inbox    s3://{stack.inbox}
  Results  s3://{stack.results.bucket}
  Records  {stack.records.table}
  API      {stack.api_url}

In another shell, point docsluice, boto3 and the AWS CLI at it:

  unset AWS_PROFILE AWS_REGION AWS_SESSION_TOKEN
  export {variables}
  .venv/bin/docsluice upload samples --wait
  .venv/bin/docsluice status
  .venv/bin/docsluice download -o out
"""


if __name__ == "__main__":
    end_on_signals()
    print("Building template.yaml and deploying it to an AWS emulator on 127.0.0.1", flush=True)
    with local_stack() as stack:
        stack.deploy()
        print(directions(stack), flush=True)
        signal.pause()
