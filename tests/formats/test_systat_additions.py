"""What other programs see in our .syd files, and our additions as docs/syd.md lays them out."""

import json
import struct
import zlib
from pathlib import Path
from typing import get_args

import pytest

from interp import Matrix
from interp.model.matrix import Kind
from tests.formats.test_systat import by_hand
from tests.formats.test_systat_layouts import TERMINATOR, framed, shorts
from tests.support import close, opened, refusal, said, same_table

NAMES = [b"       A    ", b"       S$   "]
CASES = [struct.pack("<d", number) + b"short       " for number in (1, 2)]
EXTRAS = {
    "columns": ["age", "site$"],
    "rows": ["r1", "r2"],
    "strings": {"1": ["first", "second"]},
    "traits": ["RECTANGULAR", None, None, None, True],
}


def use(content):
    Path("f.syd").write_bytes(content)
    return "USE f.syd"


def pc_file(*records, end=b"\x82"):
    return b"K" + b"".join(map(framed, [shorts(30, 0, 0), *records])) + end


def with_additions(cases=2, end=b"\x82", **changes):
    text = json.dumps(EXTRAS | changes).encode()
    lines = [b"|" + text[start : start + 71].ljust(71) for start in range(0, len(text), 71)]
    data, extras = zlib.crc32(b"".join(NAMES + CASES)), zlib.crc32(b"".join(lines))
    stamp = f"SYCRUN 1 CASES={cases} DATA={data:08X} EXTRAS={extras:08X}".encode().ljust(72)
    return pc_file(stamp, *lines, TERMINATOR, shorts(2, 1, 2), *NAMES, *CASES, end=end)


@pytest.mark.parametrize("end", [b"\x82", b""])
def test_additions_made_from_the_manual_are_read_and_need_no_end_mark(end, session):
    assert "end mark" not in said(session.run(use(with_additions(end=end))))
    same_table(session.data, Matrix.of_columns({"age": [1, 2], "site$": ["first", "second"]}, ["r1", "r2"]))


@pytest.mark.parametrize(
    "change",
    [
        {"columns": ["age"]},
        {"columns": ["a b", "site$"]},
        {"columns": ["x$", "X$"]},
        {"rows": ["r1"]},
        {"rows": "ab"},
        {"rows": [1, 2]},
        {"strings": {"0": ["a", "b"]}},
        {"strings": {"2": ["a", "b"]}},
        {"strings": {"1": ["\ud800", "b"]}},
        {"strings": None},
    ],
    ids=ascii,
)
def test_additions_that_do_not_fit_are_damage(change, session):
    assert "do not fit its data" in refusal(session, use(with_additions(**change)))


def test_the_additions_are_checked(session):
    assert "fail their check" in refusal(session, use(with_additions().replace(b"site", b"town")))
    assert "fail their check" in refusal(session, use(with_additions().replace(b"SYCRUN 1", b"SYCRUN x")))
    assert "should have 3 cases, and it ends after 2" in refusal(session, use(with_additions(cases=3, end=b"")))
    assert "no longer belongs" in said(session.run(use(with_additions(cases=3))))


@pytest.mark.parametrize(("variant", "is_noted"), [({}, False), ({"mac": True}, False), ({"end": b""}, True)])
def test_another_programs_file_without_its_end_mark_gets_a_note(variant, is_noted, session):
    notes = said(session.run(use(by_hand(**variant))))
    assert ("no end mark. If it should have more than 2 cases" in notes) == is_noted


def matrix_file(*rows, shape=(2, 3, 2)):
    return pc_file(TERMINATOR, shorts(*shape), b"A".ljust(12), b"B".ljust(12), *rows)


DAMAGED = {
    "name that with / TYPE=": b"x,y\n1,2\n",
    "SPSS/PC+": b"\2\0\0\0" + b"\1" * 20,
    "header is incomplete": by_hand(mac=True)[:170],
    "case 2 is cut short": by_hand(mac=True)[:-1],
    "header makes no sense": matrix_file(shape=(2, 0, 2)),
    "makes no sense": matrix_file(shape=(2, 1, 3)),
    "no sense": matrix_file(shape=(0, 1, 2)),
    "row of its matrix has the wrong length": matrix_file(bytes(24)),
    "wrong length": matrix_file(bytes(9)),
    "too many rows": matrix_file(*[bytes(8)] * 9),
    "ends at byte 9 is not framed": by_hand()[:8] + b"\7" + by_hand()[9:],
    "ends in the middle of a record": by_hand()[:8],
    "case 1 is cut short or garbled": by_hand()[:-32] + b"\7" + by_hand()[-31:],
}


@pytest.mark.parametrize("message", DAMAGED)
def test_damage_is_named(message, session):
    assert message in refusal(session, use(DAMAGED[message]))


def test_a_matrixs_rows_are_named_for_its_variables(session):
    session.run(use(matrix_file(struct.pack("<d", 4), struct.pack("<2d", 1, 9))))
    assert (session.data.row_names, session.data.traits.kind) == (("A", "B"), "COVARIANCE")


def test_only_the_code_for_missing_is_refused(session):
    session.data = {"x": [-0.99999e36, -1.00001e36, 1e36]}
    session.run("DSAVE f")
    close(opened("f").column(0), [-0.99999e36, -1.00001e36, 1e36], 0)
    session.data = {"x": [1, -1e36]}
    assert "cannot hold -1e36" in refusal(session, "DSAVE f")


def test_the_short_names_that_other_programs_see(session):
    names = {
        "age": b"     AGE    ",
        "town$": b"    TOWN$   ",
        "factor(2)": b"  FACTOR(2) ",
        "hometowns_name$": b"HOMETOWN$   ",
        "communality(12)": b"COMMUNAL(12)",
        "x(100)": b"X(100)      ",
        "é1": b"      V1    ",
        "a_rather_long_name": b"A_RATHER_LON",
        "a_rather_long_one": b"    A__9    ",
    }
    session.data = {name: ["a" if "$" in name else 1] for name in names}
    session.run("DSAVE f")
    assert b"".join(map(framed, names.values())) in Path("f.syd").read_bytes()


def test_a_long_comment_is_wrapped_and_foreign_characters_get_a_note(session):
    notes = said(session.run(f"USE usdata\nDSAVE f / COMMENT='{'$' * 72} 東'"))
    assert "saved as question marks" in notes
    assert session.run("USE f\nNAMES").tables[0].footnote == f"{'$' * 71}\n$ ?"
    notes = said(session.run("DSAVE g / COMMENT='Größe'"))
    assert "question marks" not in notes
    assert "left out" not in notes


def test_a_table_longer_than_one_block_of_writing_and_reading(session):
    session.run("REPEAT 140000\nLET x=CASE\nLET s$='a'\nIF x=140000 THEN LET s$='z'\nDSAVE f")
    same_table(opened("f"), session.data)


@pytest.mark.parametrize("mac", [False, True])
def test_a_matrix_with_a_column_of_labels(mac):
    rows = [struct.pack(f"{'>' if mac else '<'}2d", *row) + b"label".ljust(12) for row in ((4, 1), (1, 9))]
    names = [name.ljust(12) for name in (b"L$", b"A", b"B")]
    head = struct.pack(">3i", 50, 0, 0) + TERMINATOR + struct.pack(">3i", 3, 3, 2)
    use(head + b"".join(names + rows) if mac else pc_file(TERMINATOR, shorts(3, 3, 2), *names, *rows))
    same_table(opened("f"), Matrix.of_columns({"L$": ["label"] * 2, "A": [4, 1], "B": [1, 9]}, ["A", "B"]))


def test_a_square_table_of_cases_gets_no_row_names_and_padded_names_no_note(session):
    notes = said(session.run(use(matrix_file(*[struct.pack("<2d", 4, 1)] * 2, shape=(2, 1, 2)))))
    assert (session.data.row_names, "made legal" in notes) == (None, False)


@pytest.mark.parametrize("code", range(1, len(get_args(Kind)) + 1))
def test_every_type_of_file_opens_even_with_fewer_rows_than_variables(code):
    use(matrix_file(struct.pack("<2d", 4, 1), shape=(2, code, 2)))
    assert (opened("f").shape, opened("f").row_names) == ((1, 2), None)


def test_a_short_row_among_cases_is_damage(session):
    assert "case 1 is cut short" in refusal(session, use(matrix_file(bytes(8), bytes(16), shape=(2, 1, 2))))


def test_our_files_end_with_the_mark_and_hold_short_strings_only_once(session):
    session.data = {"s": ["short"]}
    session.run("DSAVE f / COMMENT='Mine'")
    content = Path("f.syd").read_bytes()
    assert content.endswith(framed(b"short".ljust(12)) + b"\x82")
    assert content.count(b"short") == 1
    assert framed(b"Mine".ljust(72)) in content
    assert framed(TERMINATOR) in content
