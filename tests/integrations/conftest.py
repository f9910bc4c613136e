from tests.aws.client.rig import *  # noqa: F403
