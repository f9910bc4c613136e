"""What the frameworks' loaders share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from os import PathLike
from typing import Self

from docsluice.chunking.tokens import TokenCounter, estimate_tokens
from docsluice.integrations.sources import FilePath, OnError, SourcedChunk, local_chunks
from docsluice.settings import Settings


class ChunkSource:
    """Made from files and folders, or from a stack. Nothing is read until the chunks are asked for."""

    chunks: Callable[[], Iterator[SourcedChunk]]

    def __init__(
        self,
        paths: FilePath | Sequence[FilePath],
        *,
        settings: Settings | None = None,
        count_tokens: TokenCounter = estimate_tokens,
        password: str | None = None,
        metadata: Mapping[str, object] | None = None,
        on_error: OnError | None = None,
    ) -> None:
        paths = [paths] if isinstance(paths, str | PathLike) else list(paths)
        self.chunks = partial(local_chunks, paths, settings, count_tokens, password, on_error, metadata)

    @classmethod
    def from_stack(
        cls,
        name: str = "docsluice",
        *,
        prefix: str = "",
        region: str | None = None,
        profile: str | None = None,
        on_error: OnError | None = None,
    ) -> Self:
        """Load what a deployed stack has made of the keys that start with `prefix`."""
        from docsluice.integrations.deployed import stack_chunks  # loads boto3

        source = cls([])
        source.chunks = partial(stack_chunks, name, prefix, region, profile, on_error)
        return source
