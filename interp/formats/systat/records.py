"""The framing of PC SYSTAT files: a record is cut into blocks of 128 bytes, each between two copies of a marker."""

from __future__ import annotations

from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from interp.errors import SycError

START, GOES_ON, END = 0x4B, 0x81, 0x82
_BLOCK = 128

Bytes = NDArray[np.uint8]


def damaged(how: str) -> SycError:
    return SycError(f"it is damaged: {how}.")


def read_record(file: BinaryIO) -> bytes | None:
    """The next record, or None at the end of the file."""
    blocks: list[bytes] = []
    while True:
        marker = file.read(1)
        if marker in (b"", bytes([END])) and not blocks:
            return None
        length = min(marker[0], _BLOCK) if marker else 0
        block = file.read(length + 1)
        if not marker or len(block) <= length:
            raise damaged("it ends in the middle of a record")
        if marker[0] > GOES_ON or block[-1:] != marker:
            raise damaged(f"the record that ends at byte {file.tell()} is not framed as it should be")
        blocks.append(block[:-1])
        if marker[0] != GOES_ON:
            return b"".join(blocks)


def framed_length(length: int) -> int:
    return length + 2 * -(-length // _BLOCK)


def _last_block(length: int) -> tuple[int, int]:
    """How many blocks of a record go before its last, and the size of that one."""
    before = (length - 1) // _BLOCK
    return before, length - before * _BLOCK


def _split(rows: Bytes, count: int, size: int) -> tuple[Bytes, Bytes]:
    """Views of each row's first `count` blocks of this size, and of the rest of it."""
    return rows[:, : count * size].reshape(len(rows), count, size), rows[:, count * size :]


def frame(records: Bytes) -> Bytes:
    """Frame records of one length, a row each."""
    count, length = records.shape
    before, size = _last_block(length)
    frames = np.empty((count, framed_length(length)), np.uint8)
    blocks, last = _split(frames, before, _BLOCK + 2)
    blocks[:, :, 0] = blocks[:, :, -1] = GOES_ON
    last[:, 0] = last[:, -1] = size
    blocks[:, :, 1:-1], last[:, 1:-1] = _split(records, before, _BLOCK)
    return frames


def frame_all(data: bytes, length: int) -> bytes:
    return frame(np.frombuffer(data, np.uint8).reshape(-1, length)).tobytes()


def unframe(frames: Bytes, length: int) -> tuple[Bytes, int]:
    """The records, and how many of them, from the first on, are framed as they should be."""
    before, size = _last_block(length)
    blocks, last = _split(frames, before, _BLOCK + 2)
    sound = (blocks[:, :, [0, -1]] == GOES_ON).all(axis=(1, 2)) & (last[:, 0] == size) & (last[:, -1] == size)
    records = np.empty((len(frames), length), np.uint8)
    record_blocks, record_ends = _split(records, before, _BLOCK)
    record_blocks[:], record_ends[:] = blocks[:, :, 1:-1], last[:, 1:-1]
    return records, len(frames) if sound.all() else int(sound.argmin())
