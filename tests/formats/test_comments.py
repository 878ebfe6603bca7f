from pathlib import Path

import pytest

from tests.formats.test_systat import by_hand
from tests.support import names_in, opened, said


def comment_in(session, name):
    return session.run(f"USE {name}\nNAMES").tables[0].footnote


@pytest.mark.parametrize("save", ['SAVE f /S "{}"', 'SAVE f/S "{}"', "SAVE f / DOUBLE, COMMENT='{}'", "SAVE f / '{}'"])
@pytest.mark.parametrize("text", ["Span 100 to 300;  Scale=a/b", "$5 a day", "| SYCRUN 1", "SYCRUN 9 Größe"])
def test_a_comment_goes_into_the_comment_records(save, text, session):
    session.run(f"{save.format(text)}\nINPUT a_long_name_for_x\nRUN\n1\n~")
    assert text.encode("cp1252") in Path("f.syd").read_bytes()
    assert (comment_in(session, "f"), opened("f").column_names) == (text, ("a_long_name_for_x",))


def test_another_programs_comment_survives_a_save(session, folder):
    Path("f.syd").write_bytes(by_hand())
    session.run("USE f\nSORT a\nDSAVE f")
    assert (comment_in(session, "f"), names_in(folder)) == ("a remark", ["f.syd"])
    assert "comment is left out" in said(session.run("DSAVE f.csv"))


def test_a_letter_after_a_folder_is_still_a_file(session):
    Path("out").mkdir()
    session.run("USE usdata\nDSAVE out/s")
    assert Path("out/s.syd").exists()
