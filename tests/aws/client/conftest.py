from tests.aws.client.rig import deployed as deployed
