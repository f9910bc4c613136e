"""Document Mind on loopback, for the real SDK to talk to. It parses nothing: a test says what each job returns."""

import hmac
import ipaddress
import ssl
import tempfile
import uuid
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from hashlib import sha256
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tools.fakes.loopback import DROPPED as DROPPED
from tools.fakes.loopback import GARBAGE as GARBAGE
from tools.fakes.loopback import Answer, Faults, Server

SIGNATURE = "Expires=1798761600&OSSAccessKeyId=STS.fake&Signature=c2VjcmV0%2Bc2ln%3D&security-token=CAIS%2Ftoken"
PAGE_WIDTH, PAGE_HEIGHT = 1190, 1684
_ACTIONS = {
    "AuthorizeFileUpload": "authorize",
    "SubmitDocParserJob": "submit",
    "QueryDocParserStatus": "status",
    "GetDocParserResult": "result",
}
_SUFFIXES = {"pdf", "doc", "docx", "ppt", "pptx", "xls", "xlsx", "xlsm", "jpg", "jpeg", "png", "bmp", "gif"}


def refusal(code, status=200):
    """Most of the service's errors come with HTTP 200."""
    return Answer(status, {"RequestId": "fake", "Code": code, "Message": f"Refused: http://files/x?{SIGNATURE}"})


THROTTLED = refusal("Throttling.User", 429)
SERVER_ERROR = refusal("ServiceUnavailable", 503)


def corners(left, top, right, bottom):
    return [{"x": x, "y": y} for x, y in ((left, top), (right, top), (right, bottom), (left, bottom))]


def text_layout(text, page=0, type="text", **fields):
    markdown = f"# {text}" if type == "title" else text
    layout = {"type": type, "subType": "none", "text": f"{text}\n", "markdownContent": f"{markdown}  \n\n"}
    return {**layout, "pageNum": page, "index": 0, "pos": corners(100, 100, 900, 140), **fields}


def cell(text, row, column, rows=1, columns=1, **fields):
    layouts = [text_layout(text, page=[0])] if text else []
    return {"ysc": row, "yec": row + rows - 1, "xsc": column, "xec": column + columns - 1, "layouts": layouts, **fields}


def table_layout(rows, page=0, **fields):
    lines = [f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])]
    cells = [cell(text, y, x) for y, row in enumerate(rows) for x, text in enumerate(row)]
    return text_layout("\n".join(lines), page, "table", **{"cells": cells, **fields})


@dataclass
class Job:
    id: str
    name: str
    data: bytes
    arguments: dict
    layouts: list
    polls: int = 0
    state: str | None = None
    """Set it to "fail" or "expired"; otherwise the job succeeds after the fake's `polls_needed`."""


class FakeDocMind:
    key_id = "fake-key-id"
    key_secret = "fake-key-secret"

    def __init__(self):
        self.layouts = [text_layout("Words from the fake.")]
        self.parse = lambda name, data: self.layouts
        self.markdown = None
        self.polls_needed = 1
        self.layout_count = None
        """What the status claims, if not the truth."""
        self.longest_batch = 3000
        self.fault_rate = 0
        self.jobs = []
        self.granted_regions = []
        self.calls = Counter()
        self.files = {}
        self._faults = Faults(THROTTLED, SERVER_ERROR, DROPPED)

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        certificate = Path(self._folder.name, "fake.pem")
        certificate.write_bytes(_certificate())
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate)
        self._api, self._store = Server(self._answer_api), Server(self._answer_store, tls)
        self.settings = {
            "docmind_access_key_id": self.key_id,
            "docmind_access_key_secret": self.key_secret,
            "docmind_endpoint": f"http://{self._api.address}",
            "docmind_upload_endpoint": self._api.address,
            "docmind_file_hosts": self._store.address,
            "docmind_ca_file": str(certificate),
        }
        self.environment = {f"DOCSLUICE_{name.upper()}": value for name, value in self.settings.items()}
        return self

    def __exit__(self, *_):
        self._api.close()
        self._store.close()
        self._folder.cleanup()

    def inject(self, action, fault, times=1):
        """Answer the next calls of "authorize", "upload", "submit", "status", "result" or "file" with a fault."""
        self._faults.order(action, fault, times)

    def link(self, data):
        """Put a file in the store and return a signed link, in plain HTTP like the real ones."""
        path = f"/results/{sha256(data).hexdigest()[:16]}"
        self.files[path] = data
        return f"http://{self._store.address}{path}?{SIGNATURE}"

    def figure_layout(self, data, page=0, text="", type="figure", **fields):
        return text_layout(text, page, type, markdownContent=f"![a1b2.jpeg]({self.link(data)})  \n\n", **fields)

    def _fault(self, action):
        self.calls[action] += 1
        return self._faults.next(action, self.fault_rate)

    def _answer_api(self, request, body):
        query = dict(parse_qsl(urlsplit(request.path).query, keep_blank_values=True))
        action = _ACTIONS[request.headers["x-acs-action"]]
        return self._fault(action) or self._bad_signature(request, query, body) or getattr(self, f"_{action}")(query)

    def _bad_signature(self, request, query, body):
        algorithm, _, fields = request.headers["Authorization"].partition(" ")
        claim = dict(field.split("=") for field in fields.split(","))
        if claim["Credential"] != self.key_id:
            return refusal("InvalidAccessKeyId.NotFound", 404)
        canonical = [
            request.command,
            "/",
            "&".join(f"{name}={quote(value, safe='')}" for name, value in sorted(query.items())),
            "".join(f"{name}:{request.headers[name]}\n" for name in claim["SignedHeaders"].split(";")),
            claim["SignedHeaders"],
            sha256(body).hexdigest(),
        ]
        digest = sha256("\n".join(canonical).encode()).hexdigest()
        signature = hmac.new(self.key_secret.encode(), f"{algorithm}\n{digest}".encode(), sha256).hexdigest()
        return None if signature == claim["Signature"] else refusal("SignatureDoesNotMatch", 400)

    def _authorize(self, query):
        self.granted_regions.append(query["RegionId"])
        # The SDK uploads to https://<Bucket>.<Endpoint>.
        bucket, _, endpoint = self._store.address.partition(".")
        grant = {"AccessKeyId": "STS.fake", "EncodedPolicy": "policy", "Signature": "granted", "UseAccelerate": False}
        return Answer(200, {"Bucket": bucket, "Endpoint": endpoint, "ObjectKey": f"uploads/{uuid.uuid4()}", **grant})

    def _submit(self, query):
        name, data = query["FileName"], self.files.pop(urlsplit(query["FileUrl"]).path, None)
        if data is None or name.rpartition(".")[2] not in _SUFFIXES:
            return refusal("DocDownloadError" if data is None else "NotSupportFormat")
        job = Job(f"docmind-20261231-{uuid.uuid4().hex}", name, data, query, self.parse(name, data))
        self.jobs.append(job)
        return _success({"Id": job.id})

    def _job(self, query):
        return next((job for job in self.jobs if job.id == query["Id"] and job.state != "expired"), None)

    def _status(self, query):
        if not (job := self._job(query)):
            return refusal("BizIdNotExistOrResultExpired")
        job.polls += 1
        if job.state or job.polls < self.polls_needed:
            return _success({"Status": job.state or "Processing", "Processing": 50.0})
        numbers = [layout.get("pageNum") for layout in job.layouts]
        pages = [
            {"PageIdCurDoc": page, "ImageWidth": PAGE_WIDTH, "ImageHeight": PAGE_HEIGHT, "ImageUrl": self.link(b"page")}
            for page in sorted({number for number in numbers if isinstance(number, int)})
        ]
        outputs = (
            [{"OutputType": "pageImage", "Pages": pages}] if "visualLayoutInfo" in job.arguments["OutputFormat"] else []
        )
        if self.markdown and "markdown" in job.arguments["OutputFormat"]:
            outputs.append({"OutputType": "markdown", "OutputFileUrl": self.link(self.markdown.encode())})
        count = len(job.layouts) if self.layout_count is None else self.layout_count
        return _success({"Status": "success", "NumberOfSuccessfulParsing": count, "OutputFormatResult": outputs})

    def _result(self, query):
        if not (job := self._job(query)):
            return refusal("BizIdNotExistOrResultExpired")
        start, size = int(query["LayoutNum"]), min(int(query["LayoutStepSize"]), self.longest_batch)
        return _success({"layouts": job.layouts[start : start + size]})

    def _answer_store(self, request, body):
        if request.command == "GET":
            link = urlsplit(request.path)
            found = link.query == SIGNATURE and link.path in self.files
            return self._fault("file") or (Answer(200, self.files[link.path]) if found else Answer(403))
        if fault := self._fault("upload"):
            return _as_xml(fault)
        form = _form(body, request.headers.get_boundary())
        if form["Signature"] != b"granted":
            return _as_xml(refusal("AccessDenied", 403))
        self.files[f"/{form['key'].decode()}"] = form["file"]
        return Answer(201, b"<PostResponse><Bucket>127</Bucket></PostResponse>")


def _success(data):
    return Answer(200, {"RequestId": "fake", "Data": data})


def _as_xml(fault):
    if isinstance(fault.body, bytes):
        return fault
    return Answer(max(fault.status, 400), f"<Error><Code>{fault.body['Code']}</Code></Error>".encode())


def _form(body, boundary):
    _, *parts, end = (b"\r\n" + body).split(f"\r\n--{boundary}".encode())
    assert end == b"--\r\n", "the upload has no end"
    return {head.split(b'"')[1].decode(): value for head, _, value in (part.partition(b"\r\n\r\n") for part in parts)}


@cache
def _certificate():
    """Return a self-signed certificate for 127.0.0.1, with its key.

    A process has only one: the SDK keeps what it trusts for each port, and a later fake may get an earlier one's port.
    """
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=fake")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret
