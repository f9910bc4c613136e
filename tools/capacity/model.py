"""The time and cost of a million files: a model, from measured steps and AWS's published quotas and prices.

usage: python -m tools.capacity.model

It prints the tables of docs/operations.md. Each limit allows so many files a second, and the lowest one binds.
"""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from docsluice.aws.agendas import SHARDS

MEASURED = Path(__file__).with_name("measured.json")
FILES = 1_000_000

# Assumed, since the emulator cannot tell: the seconds that AWS takes for a request, a transition and an event.
DYNAMODB_SECONDS, OTHER_REQUEST_SECONDS, TRANSITION_SECONDS, EVENT_SECONDS = 0.01, 0.03, 0.1, 1.0
JOB_SECONDS = 60
RECORD_KILOBYTES = 2

# The template's, in gigabytes.
MEMORY = {"Reader": 3008 / 1024, "Publisher": 3008 / 1024, "Ocr": 2560 / 1024}
USUAL_MEMORY = 1769 / 1024

# Default quotas in us-east-1, a second.
EXECUTIONS, TRANSITIONS, EVENTS = 300, 5_000, 10_000
TABLE_WRITES, PARTITION_WRITES, PREFIX_WRITES = 40_000, 1_000, 3_500

# List prices in us-east-1, in US dollars a million.
PRICES = {
    "gigabyte seconds": 13.33,
    "invocations": 0.20,
    "transitions": 25.00,
    "S3 writes": 5.00,
    "S3 reads": 0.40,
    "write units": 0.625,
    "read units": 0.125,
    "events": 1.00,
    "queue requests": 0.40,
}
_DYNAMODB = ("GetItem", "PutItem", "DeleteItem", "Query", "BatchGetItem", "TransactWriteItems")


class Caps(NamedTuple):
    """The template's parameters, and the account's quota of Lambda executions at once."""

    account: int
    RouterConcurrency: int
    MaxRunningFiles: int
    MaxOcrPages: int
    MaxDocMindJobs: int


DEFAULTS = Caps(10, 2, 3, 2, 10)
RAISED = Caps(1_000, 100, 600, 600, 2_000)


class Kind:
    """One kind of file, as it was measured."""

    def __init__(self, measured):
        self.executions, self.tasks = measured["executions"], measured["tasks"]
        self.transitions = measured["states"] + 2 * self.executions  # the start and the end are charged too
        self.requests = sum(map(Counter, measured["requests"].values()), Counter())
        self.seconds = Counter(measured["cpu_seconds"])
        for function, requests in measured["requests"].items():
            for operation, number in requests.items():
                each = DYNAMODB_SECONDS if operation in _DYNAMODB else OTHER_REQUEST_SECONDS
                self.seconds[function] += number * each * (operation != "TransactedWrite")

    @property
    def record_writes(self):
        return self.requests["PutItem"] + self.requests["TransactWriteItems"]

    @property
    def write_units(self):
        """The units that the table of records takes. A write in a transaction counts twice."""
        return RECORD_KILOBYTES * (self.record_writes + self.requests["TransactWriteItems"])

    def slot_seconds(self):
        """Return how long a file holds a slot of each pool. The leg that comes last also merges and publishes."""
        if not self.executions:
            return {}
        seconds = self.seconds
        leg = EVENT_SECONDS + (seconds["Janitor"] + TRANSITION_SECONDS * self.transitions) / self.executions
        reading = seconds["Reader"] / self.executions
        last = leg + reading + seconds["Publisher"]
        if seconds["Ocr"]:
            return {"MaxRunningFiles": leg + reading, "MaxOcrPages": last + seconds["Ocr"]}
        if seconds["DocMind"]:
            return {"MaxRunningFiles": leg + reading, "MaxDocMindJobs": last + seconds["DocMind"] + JOB_SECONDS}
        return {"MaxRunningFiles": last}

    def cap_rates(self, caps):
        """Return the files a second that each cap allows."""
        seconds = {"RouterConcurrency": self.seconds["Router"], **self.slot_seconds()}
        return {f"`{cap}`": getattr(caps, cap) / held for cap, held in seconds.items()}

    def quota_rates(self, caps):
        """Return the files a second that each of AWS's quotas allows."""
        uses = {
            "Lambda executions at once": (caps.account, self.seconds.total()),
            "Executions started": (EXECUTIONS, self.executions),
            "State transitions": (TRANSITIONS, self.transitions),
            "A table's writes": (TABLE_WRITES, self.write_units),
            "An index partition's writes": (PARTITION_WRITES * SHARDS, self.record_writes),
            "An S3 prefix's writes": (PREFIX_WRITES, self.requests["PutObject"]),
            "Events": (EVENTS, self.requests["PutEvents"]),
        }
        return {name: quota / use for name, (quota, use) in uses.items() if use}

    def limit(self, caps):
        """Return the limit that binds, and the hours that all the files then take."""
        name, rate = min((self.cap_rates(caps) | self.quota_rates(caps)).items(), key=lambda item: item[1])
        return name, FILES / rate / 3_600

    def dollars(self):
        requests = self.requests
        ledger_writes = 2 * (requests["TransactedWrite"] - requests["TransactWriteItems"]) + requests["DeleteItem"]
        uses = {
            "gigabyte seconds": sum(time * MEMORY.get(name, USUAL_MEMORY) for name, time in self.seconds.items()),
            "invocations": 1 + self.tasks + self.executions,
            "transitions": self.transitions,
            "S3 writes": requests["PutObject"] + requests["ListObjectsV2"],
            "S3 reads": requests["GetObject"] + requests["HeadObject"],
            "write units": self.write_units + 2 * self.record_writes + ledger_writes,
            "read units": requests["GetItem"] + requests["Query"] + 8 * requests["BatchGetItem"],
            "events": 1 + requests["PutEvents"],
            "queue requests": 3,
        }
        return sum(PRICES[name] * use for name, use in uses.items()) * FILES / 1e6


def kinds():
    return {name: Kind(measured) for name, measured in json.loads(MEASURED.read_text())["files"].items()}


def tables():
    """Return the time and cost of each kind, and the quotas in the order that they bind for the ten-page PDF."""
    first = ["| A million of | Lambda seconds each | US dollars | With the defaults | With the raised caps |"]
    first.append("|---|---:|---:|---|---|")
    for name, kind in kinds().items():
        times = (f"{_duration(hours)} ({limit})" for limit, hours in map(kind.limit, (DEFAULTS, RAISED)))
        first.append(
            f"| {name} | {kind.seconds.total():.1f} | {round(kind.dollars(), -1):,.0f} | {' | '.join(times)} |"
        )
    rates = sorted(kinds()["Ten-page PDF"].quota_rates(RAISED).items(), key=lambda item: item[1])
    second = [
        "| Quota | Ten-page PDFs a second |",
        "|---|---:|",
        *(f"| {name} | {rate:,.0f} |" for name, rate in rates),
    ]
    return "\n".join(first), "\n".join(second)


def _duration(hours):
    return f"{hours:.1f} hours" if hours < 48 else f"{hours / 24:.0f} days"


if __name__ == "__main__":
    print(*tables(), sep="\n\n")
