"""ministack, an emulator of AWS, on a free loopback port."""

from contextlib import contextmanager

import boto3
from botocore.config import Config

from tools.localstack.tools import AWS_ENVIRONMENT, MINISTACK, REGION, free_port, server


class Emulator:
    def __init__(self, port):
        self.endpoint = f"http://127.0.0.1:{port}"
        self.environment = {**AWS_ENVIRONMENT, "AWS_ENDPOINT_URL": self.endpoint}
        """Points boto3, the AWS CLI and docsluice at the emulator."""
        self.session = boto3.Session("test", "test", region_name=REGION)
        self._clients = {}

    def client(self, service):
        if service not in self._clients:
            config = Config(read_timeout=300, proxies={}, max_pool_connections=32)
            self._clients[service] = self.session.client(service, endpoint_url=self.endpoint, config=config)
        return self._clients[service]


@contextmanager
def run_emulator(folder, wait_scale=1.0):
    """Yield a running emulator. `wait_scale` shortens the state machine's waits and its pauses between retries."""
    port = free_port()
    emulator = Emulator(port)
    with server(
        [MINISTACK],
        port,
        folder / "ministack.log",
        **emulator.environment,
        BIND_HOST="127.0.0.1",
        MINISTACK_HOST="127.0.0.1",
        GATEWAY_PORT=str(port),
        LAMBDA_EXECUTOR="local",
        LAMBDA_ACCOUNT_CONCURRENCY="0",
        SFN_WAIT_SCALE=str(wait_scale),
        IOT_MTLS_ENABLED="0",
        SFTP_ENABLED="0",
        TMPDIR=str(folder),
        # With a real engine, it would remove containers that carry its label.
        DOCKER_HOST=f"unix://{folder}/no-docker.sock",
    ):
        yield emulator
