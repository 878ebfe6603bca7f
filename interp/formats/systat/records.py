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


def _blocks(length: int) -> list[tuple[int, int, int, int]]:
    """Each block's marker, start in the frame, start in the record, and size."""
    return [
        (
            GOES_ON if start + _BLOCK < length else length - start,
            framed_length(start),
            start,
            min(_BLOCK, length - start),
        )
        for start in range(0, length, _BLOCK)
    ]


def frame(records: Bytes) -> Bytes:
    """Frame records of one length, a row each."""
    frames = np.empty((len(records), framed_length(records.shape[1])), np.uint8)
    for marker, outer, inner, size in _blocks(records.shape[1]):
        frames[:, outer] = frames[:, outer + size + 1] = marker
        frames[:, outer + 1 : outer + size + 1] = records[:, inner : inner + size]
    return frames


def frame_all(data: bytes, length: int) -> bytes:
    return frame(np.frombuffer(data, np.uint8).reshape(-1, length)).tobytes()


def unframe(frames: Bytes, length: int) -> tuple[Bytes, int]:
    """The records, and how many of them, from the first on, are framed as they should be."""
    records, sound = np.empty((len(frames), length), np.uint8), np.ones(len(frames), bool)
    for marker, outer, inner, size in _blocks(length):
        sound &= (frames[:, outer] == marker) & (frames[:, outer + size + 1] == marker)
        records[:, inner : inner + size] = frames[:, outer + 1 : outer + size + 1]
    return records, len(frames) if sound.all() else int(sound.argmin())
