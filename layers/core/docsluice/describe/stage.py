"""Descriptions as a stage."""

from collections.abc import Mapping

from docsluice.describe.figures import describe_figures
from docsluice.reading import Answer, File, Reading


class DescribeWork:
    concurrency = 1

    def __init__(self, file: File, reading: Reading) -> None:
        self._file, self._reading = file, reading

    def tasks(self) -> list[str]:
        return ["all"]

    def answer(self, task: str) -> Answer:
        return Answer(body=describe_figures(self._reading, self._file.settings)[0].model_dump_json())

    def merge(self, answers: Mapping[str, Answer]) -> Reading:
        return Reading.model_validate_json(answers["all"].body)
