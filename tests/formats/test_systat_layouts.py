"""The layouts that real .sys and .syd files have, put together here byte by byte."""

import struct
from pathlib import Path

import numpy as np
import pytest

from interp import Matrix
from tests.support import close, opened, same_table

TERMINATOR = b"$" * 72
NAMES = [b"    TIME    ", b"HAB_TYPE$   ", b"     VAR(3) ", b"CANOPY_COV_2"]
CASES = [struct.pack("<3d", 1.5, 2, -1e36) + b"for\xeat humide", struct.pack("<3d", -4, 0.1, 7) + b" " * 12]
TABLE = Matrix.of_columns(
    {"TIME": [1.5, -4], "HAB_TYPE$": ["forêt humide", ""], "VAR(3)": [2, 0.1], "CANOPY_COV_2": [np.nan, 7]}
)


def shorts(*values):
    return struct.pack("<3h", *values)


def framed(record):
    """Blocks of 128 bytes, each between two marks: 0x81 if more follow, and otherwise its length."""
    if len(record) > 128:
        return b"\x81" + record[:128] + b"\x81" + framed(record[128:])
    return bytes([len(record)]) + record + bytes([len(record)])


def read_pc_file(records):
    Path("f.sys").write_bytes(b"K" + b"".join(map(framed, records)) + b"\x82")
    return opened("f.sys")


def property_block():
    """The display settings that newer files keep in their comment records, as chunks of tag, length and body."""

    def chunk(tag, body):
        return struct.pack("<2i", tag, len(body)) + body

    body = chunk(1, struct.pack("<i", len(NAMES)))
    for index, name in enumerate(NAMES):
        is_text = b"$" in name
        body += chunk(5, struct.pack("<i", index) + b"MM/DD/YYYY\0")
        for tag, value in enumerate([index, is_text, 12, 3, 0, 12, ord("C" if is_text else "N")], 6):
            body += chunk(tag, struct.pack("<2i", index, value))
    block = chunk(0, body + chunk(-1, b"$" * (-(len(body) + 16) % 72)))
    return [block[start : start + 72] for start in range(0, len(block), 72)]


HEADS = {
    "no comments": [shorts(30, 0, 0), TERMINATOR],
    "version 20": [shorts(20, 0, 0), b"Imported from a sheet".ljust(72), TERMINATOR],
    "MYSTAT": [shorts(30, 0, 1), TERMINATOR],
    "property block": [shorts(30, 0, 0), *property_block(), TERMINATOR],
    "release 2": [],
}


@pytest.mark.parametrize("head", HEADS)
def test_each_kind_of_header(head):
    same_table(read_pc_file([*HEADS[head], shorts(4, 1, 2), *NAMES, *CASES]), TABLE)


def test_a_string_may_lie_across_two_blocks():
    names = [b"SITE$".ljust(12), *(f"X({number})".encode().ljust(12) for number in range(1, 16))]
    case = struct.pack("<15d", *range(15)) + b"Upper meadow"
    table = read_pc_file([*HEADS["no comments"], shorts(16, 1, 2), *names, case, case])
    assert list(table.column(0)) == ["Upper meadow"] * 2
    close([table.column(place) for place in range(1, 16)], np.arange(15).repeat(2).reshape(15, 2), 0)


@pytest.mark.parametrize(("code", "roots"), [(3, [5, 1]), (4, [1.5, 0.5])], ids=["covariance", "correlation"])
def test_a_matrix_with_missing_values_above_its_diagonal(session, code, roots):
    """The matrix [a b; b a] has the eigenvalues a+b and a-b."""
    a, b = (roots[0] + roots[1]) / 2, (roots[0] - roots[1]) / 2
    rows = [struct.pack("<2d", a, -1e36), struct.pack("<2d", b, a)]
    read_pc_file([*HEADS["no comments"], shorts(2, code, 2), b"A".ljust(12), b"B".ljust(12), *rows])
    option = "COV" if code == 3 else "CORR"
    close(session.run(f"USE f.sys\nFACTOR\nESTIMATE / {option}").table("Latent"), [roots])


def test_a_macintosh_file_whose_missing_value_is_not_quite_the_pcs():
    missing = bytes.fromhex("C76812F9CF7920E1")
    head = struct.pack(">3i", 50, 0, 0) + TERMINATOR + struct.pack(">3i", 2, 1, 2) + NAMES[0] + NAMES[2]
    Path("mac.sys").write_bytes(head + missing * 3 + struct.pack(">3d", 2.5, -1, 1e-3))
    same_table(opened("mac.sys"), Matrix.of_columns({"TIME": [np.nan, np.nan, -1], "VAR(3)": [np.nan, 2.5, 1e-3]}))
