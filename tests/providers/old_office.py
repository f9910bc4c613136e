"""The container of DOC, XLS and PPT files, made in code."""

import struct


def ole(streams):
    """An OLE container: its header, one sector of allocation table, one of directory, and 8 for each stream."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, right, child, start, size):
        encoded = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3I36xIQ", encoded, len(encoded), kind, 1, free, right, child, start, size)

    table, directory = [0xFFFFFFFD, end], entry("Root Entry", 5, free, 1, end, 0)
    for number, name in enumerate(streams, start=1):
        directory += entry(name, 2, number + 1 if number < len(streams) else free, free, len(table), 4096)
        table += [*range(len(table) + 1, len(table) + 8), end]
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    sectors = (
        header.ljust(512, b"\xff"),
        struct.pack(f"<{len(table)}I", *table).ljust(512, b"\xff"),
        directory.ljust(512, b"\0"),
    )
    return b"".join([*sectors, *(data.ljust(4096, b"\0") for data in streams.values())])
