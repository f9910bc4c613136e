"""Files parsed for a command, with their progress, warnings and errors on standard error."""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from docsluice.cli.console import ExitCode, plain_endings, say, tally, worst, write_output
from docsluice.cli.outcomes import watching
from docsluice.inputs import Input
from docsluice.local.jobs import Failure, Job, Options, Parsed, Value
from docsluice.local.parsing import parse_files
from docsluice.local.results import is_disk_full
from docsluice.result import Result
from docsluice.settings import Settings


@dataclass
class BatchReport:
    parsed: list[str] = field(default_factory=list)
    partial: list[str] = field(default_factory=list)
    """Those of the parsed files that have unread pages."""
    failed: list[dict[str, str]] = field(default_factory=list)
    warnings: list[dict[str, str]] = field(default_factory=list)

    @property
    def codes(self) -> Counter[ExitCode]:
        whole = len(self.parsed) - len(self.partial)
        return Counter({ExitCode.OK: whole, ExitCode.PARTIAL: len(self.partial), ExitCode.FAILED: len(self.failed)})

    def add(self, name: str, outcome: Parsed[Value] | Failure) -> None:
        if isinstance(outcome, Failure):
            self.failed.append({"path": name, "code": outcome.code, "message": outcome.message})
        else:
            self.parsed.append(name)
            self.partial += [name] if outcome.is_partial else []
            self.warnings += [{"path": name, **notice._asdict()} for notice in outcome.notices]


def parse_batch(
    inputs: list[Input],
    finish: Callable[[Input, Result], Value],
    save: Callable[[Input, Value], None],
    options: Options,
    quiet: bool = False,
) -> BatchReport:
    """Parse the files. `finish` runs in a worker, and `save` gets what it returns, in this process."""
    report = BatchReport()
    with (
        plain_endings("The files that were finished are whole." if len(inputs) > 1 else ""),
        watching(len(inputs), quiet) as watcher,
        closing(parse_files(list(map(Job, inputs)), finish, options, watcher.on_pages)) as outcomes,
    ):
        for job, outcome in outcomes:
            if isinstance(outcome, Parsed):
                try:
                    save(job.file, outcome.value)
                except OSError as error:
                    if is_disk_full(error):
                        raise
                    outcome = Failure.to_write(error)
            report.add(job.file.name, outcome)
            watcher.on_file(job.file.name, outcome)
    if len(inputs) > 1 and not quiet:
        say(tally(report.codes, "parsed"))
    return report


def run_batch(
    inputs: list[Input],
    write: Callable[[Input, Result], str],
    settings: Settings,
    password: str | None,
    timeout: float | None = None,
) -> ExitCode:
    """Parse the files, and print what `write` returns for each. It runs in the worker."""
    options = Options(settings, password, timeout=timeout, shares_pages=True)
    return worst(parse_batch(inputs, write, lambda file, text: write_output(text), options).codes)
