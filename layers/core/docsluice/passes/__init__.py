"""Steps that improve any reader's blocks, in the order they run."""

from collections.abc import Callable

from docsluice.model import Block
from docsluice.passes.captions import attach_captions
from docsluice.passes.sections import assign_sections
from docsluice.passes.split_tables import join_split_tables

Pass = Callable[[list[Block]], list[Block]]

PASSES: tuple[Pass, ...] = (join_split_tables, attach_captions, assign_sections)
