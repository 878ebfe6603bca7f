import csv
import hashlib
import struct
from pathlib import Path

import numpy as np
import pytest

from interp import Matrix
from tests.expected import from_r
from tests.support import FIXTURES, close, opened, refusal, said, same_table

EXPECTED = Matrix.of_columns({"A": [1.5, np.nan], "S$": ["köln", ""], "B": [2, 3]})


def record(data):
    blocks = [data[start : start + 128] for start in range(0, len(data), 128)]
    marks = [0x81] * (len(blocks) - 1) + [len(blocks[-1])]
    return b"".join(bytes([mark]) + block + bytes([mark]) for mark, block in zip(marks, blocks, strict=True))


def by_hand(code="d", comments=True, end=b"\x82", mac=False):
    """A file put together from the format's description, without our writer."""
    order, whole, wrap = (">", "i", bytes) if mac else ("<", "h", record)
    version = [struct.pack(f"{order}3{whole}", 30, 0, 0), b"a remark".ljust(72), b"$" * 72]
    names = [name.ljust(12) for name in (b"       A", b"       S$", b"       B")]
    text = "köln".encode("mac_roman" if mac else "cp1252")
    cases = [struct.pack(f"{order}2{code}", a, b) + s.ljust(12) for a, b, s in ((1.5, 2, text), (-1e36, 3, b""))]
    parts = [*version * comments, struct.pack(f"{order}3{whole}", 3, 1, 1 + (code == "d")), *names, *cases]
    return b"".join(parts) if mac else b"K" + b"".join(map(wrap, parts)) + end


@pytest.mark.parametrize(
    "variant",
    [{}, {"code": "f"}, {"comments": False}, {"end": b""}, {"end": b"\x82\x1a" + bytes(300)}, {"mac": True}],
    ids=str,
)
def test_each_variant_is_known_by_its_content(variant):
    Path("old.dat").write_bytes(by_hand(**variant))
    same_table(opened("old.dat"), EXPECTED)


def test_a_triangle_may_have_short_rows(session):
    head = [struct.pack("<3h", 30, 0, 0), b"$" * 72, struct.pack("<3h", 2, 4, 2), b"A".ljust(12), b"B".ljust(12)]
    Path("r.sys").write_bytes(
        b"K" + b"".join(map(record, [*head, struct.pack("<d", 1), struct.pack("<2d", 0.5, 1)])) + b"\x82"
    )
    close(session.run("USE r\nFACTOR\nESTIMATE").table("Latent"), [[1.5, 0.5]])


def test_the_real_files_read_as_their_csvs_say(shared):
    answers = sorted((shared / "systat-files").glob("*.csv"))
    assert len(answers) == 9
    for answer in answers:
        headings, *rows = csv.reader(answer.read_text(encoding="utf-8").splitlines())
        cells = zip(headings, zip(*rows, strict=True), strict=True)
        expected = Matrix.of_columns(
            {name: each if "$" in name else [float(cell or "nan") for cell in each] for name, each in cells}
        )
        same_table(opened(answer.with_suffix("")), expected)


def test_a_file_of_version_1_opens_whole():
    table = opened(FIXTURES / "version-1.syd")
    columns = {"Bundesland_名前$": ["North Carolina", "東京"], "a_rather_long_name": [0.1, np.nan]}
    same_table(table, Matrix.of_columns(columns, ["first", "second row"]))
    assert table.traits[:5] == ("RECTANGULAR", 305, "pattern", "columns", True)


def test_additions_that_no_longer_belong_to_the_data_are_left_out(session):
    whole = (FIXTURES / "version-1.syd").read_bytes()
    Path("edited.syd").write_bytes(whole.replace(struct.pack("<d", 0.1), struct.pack("<d", 0.2)))
    assert "no longer belongs to the data" in said(session.run("USE edited"))
    assert session.data.column(0)[0] == "North Caroli"
    Path("later.syd").write_bytes(whole.replace(b"SYCRUN 1", b"SYCRUN 3"))
    assert "a later sycrun" in refusal(session, "USE later")


def test_no_cut_gives_a_shorter_data_set(session):
    whole = (FIXTURES / "version-1.syd").read_bytes()
    for length in range(1, len(whole) - 1):
        Path("cut.syd").write_bytes(whole[:length])
        assert "cannot be read" in refusal(session, "USE cut.syd")


def test_a_stray_end_mark_or_a_lying_header_is_damage(session):
    whole = by_hand()
    Path("f.syd").write_bytes(whole[:-31] + b"\x82" + whole[-30:])
    assert "case 2 is cut short or garbled" in refusal(session, "USE f")
    for shape in ((30000, 1, 2), (-1, 1, 2), (3, 9, 2), (3, 1, 1), (2, 1, 2)):
        Path("f.syd").write_bytes(whole.replace(struct.pack("<3h", 3, 1, 2), struct.pack("<3h", *shape)))
        assert "damaged" in refusal(session, "USE f")


@pytest.mark.parametrize("width", [15, 16, 17, 32, 2000])
def test_records_of_any_length(width, session):
    session["m"] = values = np.random.default_rng(1).normal(size=(3, width))
    session.run("SAVE f / MATRIX=m")
    assert record(values[1].tobytes()) in Path("f.syd").read_bytes()
    close(opened("f"), values, 0)


def test_we_write_the_very_bytes_that_r_read(session):
    """If the bytes are meant to change, run tests/expected/systat.R again."""
    by_r = from_r("systat")
    session.run("\n".join(by_r["commands"]))
    assert hashlib.md5(Path("f.syd").read_bytes()).hexdigest() == by_r["md5"]
    assert (by_r["shape"], by_r["wine"], by_r["state_33"]) == ([50, 5], [1.437236, None], "North Caroli")
