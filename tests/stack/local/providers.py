"""Point a stack at the fake providers. For tests alone: what they answer is no parse."""

import json


def provider_parameters(emulator, docmind, vision):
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
        "MoreSettings": json.dumps(addresses),
    }
