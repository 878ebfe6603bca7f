"""`sycrun --grade`: the marks, the limits, and what a script may touch."""

import csv
import json
import os
from pathlib import Path

import matplotlib
import pytest

from interp import Session
from interp.teaching import lessons

SURVEY = "x,y\n1,2\n2,4\n3,9\n"
LESSON = """
title = "Sums"
[[step]]
say = "Open the survey."
hint = "USE"
answer = "USE survey"
check = ["DATA"]
[[step]]
say = "Read this."
show = "MAT two=2"
[[step]]
say = "Add up the columns."
hint = "COLSUM"
answer = "USE survey / MATRIX=m\\nMAT total=COLSUM(m)\\nSAVE key / MATRIX=total"
check = ["total"]
[[step]]
say = "Double that."
hint = "*"
answer = "MAT total=two*total"
check = ["total"]
[[step]]
say = "Which is larger?"
choices = ["x", "y", "neither"]
correct = 2
why = ["=1+1 is less.", "It is.", "They differ."]
"""
OPEN, ADD = "USE survey\n", "USE survey / MATRIX=m\nMAT total=COLSUM(m)\n"
DOUBLE, CHOOSE = "MAT total=2*total\n", "TOKEN &step5=b\n"
RIGHT = OPEN + ADD + DOUBLE + CHOOSE
ENDLESS = "WHILE 1\nMAT spin=1\nENDWHILE\n"
HOG = "FOR i=1 TO 100000\nMAT big&i=M(2000,2000,1)+i\nNEXT\n"

# Each script with its marks for steps 1, 3, 4 and 5.
CLASS = {
    "a_endless.syc": (OPEN + ADD + ENDLESS + DOUBLE + CHOOSE, "1100"),
    "right.syc": (RIGHT, "1111"),
    "LOWER.CMD": (RIGHT.lower(), "1111"),
    "ann/lab.syc": (RIGHT.replace("\n", "\r\n"), "1111"),
    "=SUM(A1).syc": (RIGHT, "1111"),
    "empty.syc": ("", "0000"),
    "prose.syc": ("Dear teacher,\nI was ill.\n", "0000"),
    "binary.syc": ("\0\1\2\3" * 100, "0000"),
    "hog.syc": (OPEN + CHOOSE + HOG + ADD, "1001"),
    "quit.syc": (OPEN + ADD + "QUIT\n" + DOUBLE, "1100"),
    "quit_in_block.syc": (OPEN + "FOR i=1 TO 2\n" + ADD + "QUIT\nNEXT\n" + DOUBLE, "1100"),
    "dsave.syc": (OPEN + "LET x=0\nDSAVE survey.csv\n" + ADD + DOUBLE + CHOOSE, "1001"),
    "dsave_after.syc": (RIGHT + "LET x=0\nDSAVE survey.csv\n", "1111"),
    "error_first.syc": ("MAT a=nothing+\nFROBNICATE\n" + RIGHT, "1111"),
    "open_block.syc": (OPEN + ADD + "FOR i=1 TO 3\n" + DOUBLE, "1100"),
    "rows.syc": (OPEN + ADD.replace("COLSUM", "ROWSUM") + DOUBLE + CHOOSE, "1001"),
    "other_name.syc": (RIGHT.replace("total", "sums"), "1001"),
    "typed.syc": ("MAT total=[6 15]\nMAT total=[12 30]\n", "0110"),
    "backwards.syc": (CHOOSE + "MAT total=[12 30]\n" + ADD + OPEN, "1111"),
    "mended.syc": (OPEN + "MAT total=1\n" + ADD + DOUBLE, "1110"),
    "cleared.syc": (RIGHT + "USE usdata\nNEW\n", "1111"),
    "within_loop.syc": (ADD + "FOR i=1 TO 2\n" + DOUBLE + "NEXT\n", "0100"),
    "wrong_choice.syc": (RIGHT.replace("=b", "=a"), "1110"),
    "each_choice.syc": ("TOKEN &step5=a\nTOKEN &step5=b\nTOKEN &step5=c\n", "0000"),
    "all_choices.syc": ("TOKEN &step5='a b c'\n", "0000"),
    "windows.syc": (RIGHT.replace("survey", r"'C:\Users\ann\survey.csv'"), "1111"),
    "macintosh.syc": (RIGHT.replace("survey", "'/Users/ann/survey.csv'"), "1111"),
    "work.syc": (OPEN + ADD + "WORK w / MATRIX=total\nMAT total=0\nUSE w / MATRIX=total\n" + DOUBLE, "1110"),
    "samples.syc": ("USE usdata\nFACTOR\nMODEL spirits wine beer\nESTIMATE\nGSAVE scree.png\n" + RIGHT, "1111"),
    "submits_itself.syc": ("SUBMIT submits_itself\nTUTORIAL 1\n" + RIGHT, "1111"),
}


def hand_in(scripts):
    for name, text in scripts.items():
        path = Path("class", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != "marks.csv"}


def marks_in(row):
    return "".join(value for name, value in row.items() if name.startswith("STEP"))


@pytest.fixture(autouse=True)
def lesson(folder):
    Path("lesson.toml").write_text(LESSON)
    Path("survey.csv").write_text(SURVEY)


@pytest.fixture
def grade(sycrun):
    def run(*options, lesson="lesson.toml", env=None):
        done = sycrun("--grade", lesson, "class", "-o", "marks.csv", *options, env=env)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
        with Path("marks.csv").open(encoding="utf-8", newline="") as file:
            return {row["SCRIPT$"]: row for row in csv.DictReader(file)}

    return run


def test_a_class_of_thirty(grade, folder):
    hand_in({name: text for name, (text, _) in CLASS.items()})
    before = files_under(folder)
    rows = grade("--megabytes", 400)
    rows["=SUM(A1).syc"] = rows.pop("'=SUM(A1).syc")
    assert len(rows) == 30
    assert {name: marks_in(row) for name, row in rows.items()} == {name: marks for name, (_, marks) in CLASS.items()}
    assert all((row["SCORE"], row["OUT_OF"]) == (str(marks_in(row).count("1")), "4") for row in rows.values())
    assert files_under(folder) == before
    assert "STEP2" not in rows["right.syc"]
    assert [rows[name]["REMARK$"] for name in ("right.syc", "samples.syc", "dsave.syc")] == ["", "", ""]
    assert rows["a_endless.syc"]["REMARK$"] == "It was stopped at the time limit of 5 s."
    assert rows["hog.syc"]["REMARK$"] == "It was stopped at the memory limit of 400 MB."
    assert rows["hog.syc"]["REASON3$"] == "The script ended before it was done."
    assert rows["error_first.syc"]["REMARK$"].startswith("First error, at line 1: ")
    assert rows["wrong_choice.syc"]["REASON5$"] == "Choice a is wrong. =1+1 is less."
    assert rows["all_choices.syc"]["REASON5$"] == "The choice should be one letter, from a to c."
    assert rows["empty.syc"]["REASON5$"] == "No choice was made with TOKEN &step5=letter."
    assert "total" in rows["other_name.syc"]["REASON3$"]


EIGEN = "CALL EIGEN(roots, {}, [1 .6; .6 1])\n"
REVERSED = EIGEN.format("w") + "MAT v=-w\n"
SCORE, TWICE = "MAT score=[3 1]*v(;1)\n", "MAT twice=2*score\n"


def write_tasks(*tasks):
    steps = (f"[[step]]\nsay='Do.'\nhint=''\nanswer={json.dumps(answer)}\ncheck=['{name}']\n" for answer, name in tasks)
    Path("signs.toml").write_text("title='Signs'\n" + "".join(steps))


def test_later_steps_follow_the_students_signs(grade):
    write_tasks((EIGEN.format("v"), "v"), (SCORE + "SAVE key / MATRIX=score", "score"), (TWICE, "twice"))
    scripts = {
        "ours.syc": (EIGEN.format("v") + SCORE + TWICE, "111"),
        "reversed.syc": (REVERSED + SCORE + TWICE, "111"),
        "reversed_afterwards.syc": (EIGEN.format("v") + "MAT v=-v\n" + SCORE + TWICE, "111"),
        "reversed_too_late.syc": (EIGEN.format("v") + SCORE + "MAT v=-v\n" + TWICE, "111"),
        "and_back.syc": (REVERSED + "MAT v=-v\n" + SCORE + TWICE, "111"),
        "vector_last.syc": (EIGEN.format("w") + "MAT score=-[3 1]*w(;1)\n" + TWICE + "MAT v=-w\n", "111"),
        "vector_gone.syc": (REVERSED + "MAT u=v\nMAT v=0\n" + SCORE.replace("v", "u") + TWICE, "111"),
        "work_file.syc": (EIGEN.format("w") + "WORK f / MATRIX=w\nMAT v=-w\nUSE f\n" + SCORE + TWICE, "111"),
        "wrong_sign.syc": (EIGEN.format("v") + SCORE.replace("=", "=-") + TWICE, "100"),
        "not_its_own_sign.syc": (REVERSED + SCORE.replace("=", "=-") + TWICE, "100"),
        "key.syc": (REVERSED + "USE key / MATRIX=score\n", "100"),
    }
    hand_in({name: text for name, (text, _) in scripts.items()})
    rows = grade(lesson="signs.toml")
    assert {name: marks_in(row) for name, row in rows.items()} == {name: marks for name, (_, marks) in scripts.items()}
    assert [name for name, row in rows.items() if row["REMARK$"]] == ["key.syc"]


def test_a_reversal_that_the_lesson_asks_for_is_not_made_twice(grade):
    write_tasks((EIGEN.format("v"), "v"), ("MAT v=-v", "v"), (SCORE, "score"))
    hand_in({"ann.syc": EIGEN.format("v") + "MAT v=-v\n" + SCORE})
    assert marks_in(grade(lesson="signs.toml")["ann.syc"]) == "111"


def test_a_script_reads_nothing_outside(grade, folder):
    secret = "x,y\n6,15\n"
    hand_in({"bob.syc": RIGHT + "SAVE bobs / MATRIX=total\n", "bobs.csv": secret})
    Path("key.csv").write_text(secret)
    climbing = "../" * 20 + folder.relative_to(folder.anchor).as_posix()
    scripts = [
        *(f"SUBMIT '{start}bob.syc'" for start in ("", "../", f"{folder}/class/", f"{climbing}/class/", "~/class/")),
        *(f"USE '{name}' / MATRIX=total" for name in ("bobs", "key", "../model/key", f"{folder}/key.csv")),
        "USE '{}' / MATRIX=total".format(f"{climbing}/key.csv".replace("/", "\\")),
        f"MERGE '{folder}/key.csv' '{folder}/class/bobs.csv'",
        f"APPEND '{folder}/key.csv' '{folder}/class/bobs.csv'",
        f"USE '{folder}/lesson.toml' / TYPE=TEXT",
        f"SUBMIT '{folder}/lesson.toml'",
    ]
    hand_in({f"{number}.syc": text for number, text in enumerate(scripts)})
    hand_in({"tutorial.syc": f"TUTORIAL '{folder}/lesson.toml'\nANSWER\n"})
    rows = grade(env={"HOME": str(folder), "USERPROFILE": str(folder)})
    assert rows.pop("bob.syc")["SCORE"] == "4"
    assert {row["SCORE"] for row in rows.values()} == {"0"}
    assert "TUTORIAL cannot be used" in rows.pop("tutorial.syc")["REMARK$"]
    assert [row["REMARK$"] for row in rows.values() if "There is no file named" not in row["REMARK$"]] == []


def test_a_script_writes_nothing_outside(grade, folder):
    commands = (
        "LET x=0\nDSAVE '{0}survey.csv'\nSAVE '{0}m' / MATRIX=m\nEXTRACT '{0}part.syd'\nOUTPUT '{0}out.txt'\nLIST\n"
        "OUTPUT *\nPLOT y*x\nGSAVE '{0}plot.svg'\nCSAVE '{0}log.syc'\n"
    )
    climbing = "../" * 20 + folder.relative_to(folder.anchor).as_posix() + "/"
    starts = [f"{folder}/", climbing, climbing.replace("/", "\\"), "~/"]
    hand_in({f"{number}.syc": RIGHT + commands.format(start) for number, start in enumerate(starts)})
    Path("temporary").mkdir()
    before = files_under(folder)
    home = {"HOME": str(folder), "USERPROFILE": str(folder), "MPLCONFIGDIR": matplotlib.get_cachedir()}
    rows = grade(env={**home, "TMPDIR": str(folder / "temporary")})
    assert [(row["SCORE"], row["REMARK$"]) for row in rows.values()] == [("4", "")] * 4
    assert files_under(folder) == before
    assert list(Path("temporary").iterdir()) == []
    records = files_under(Path(os.environ["XDG_STATE_HOME"]))
    assert len(records) == 1, "only marks.csv is in the user's record of saved files"


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_a_link_is_not_run(grade):
    hand_in({"bob.syc": RIGHT, "._bob.syc": "\0"})
    Path("class/eve.syc").symlink_to("bob.syc")
    rows = grade()
    assert {name: row["SCORE"] for name, row in rows.items()} == {"bob.syc": "4", "eve.syc": "0"}
    assert "link" in rows["eve.syc"]["REMARK$"]


@pytest.mark.parametrize(
    ("place", "asked"), [("class", "survey"), ("lab/data", "data/survey"), ("data", "../data/survey"), (".", "survey")]
)
def test_where_the_data_may_be(grade, place, asked):
    hand_in({"ann.syc": RIGHT.replace("survey", f"'{asked}'")})
    for name in ("lab", place):
        Path(name).mkdir(exist_ok=True)
    Path("survey.csv").replace(Path(place, "survey.csv"))
    Path("lab/sums.toml").write_text(LESSON.replace("USE survey", f"USE '{asked}'"))
    assert grade(lesson="lab/sums.toml")["ann.syc"]["SCORE"] == "4"


@pytest.mark.parametrize("name", lessons.names())
def test_the_answers_of_a_shipped_lesson_get_every_mark(grade, name):
    lines, steps = [], lessons.find(name).steps
    for number, step in enumerate(steps, 1):
        choice = f"TOKEN &step{number}={lessons.LETTERS[step.correct - 1]}" if step.choices else ""
        lines += [step.show, step.answer, choice]
    hand_in({"all.syc": "\n".join(lines), "none.syc": ""})
    rows = grade(lesson=name)
    assert rows["all.syc"]["SCORE"] == str(sum(step.kind != "reading" for step in steps))
    assert rows["none.syc"]["SCORE"] == "0"


def test_the_printed_table_and_a_workbook(sycrun):
    hand_in({"ann.syc": RIGHT, "bob.syc": RIGHT.replace("=b", "=c")})
    lines = [" ".join(line.split()) for line in sycrun("--grade", "lesson", "class").stdout.splitlines()]
    assert "SCRIPT SCORE OUT_OF STEP1 STEP3 STEP4 STEP5" in lines
    assert "bob.syc 3 4 1 1 1 0" in lines
    assert "Step 5: Choice c is wrong. They differ." in lines
    assert sycrun("--grade", "lesson", "class", "-o", "marks.xlsx").returncode == 0
    session = Session()
    session.run("USE marks.xlsx / MATRIX=marks\nMAT score=marks(;SCORE)")
    assert session["score"].values.tolist() == [[4], [3]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("--grade lesson.toml", "takes a lesson and one folder"),
        ("--grade nothing class", "There is no lesson named nothing."),
        ("--grade lesson.toml nowhere", "There is no folder named nowhere."),
        ("--grade lesson.toml empty", "empty holds no scripts."),
        ("--grade lesson.toml class --check", "--grade goes only with"),
        ("--grade lesson.toml class --seconds 0", "0 is not a number above 0"),
        ("--seconds 3 class/ann.syc", "go only with --grade"),
        ("--grade lesson.toml class -o lesson.toml", "cannot write .toml files"),
        ("--grade lesson.toml class -o survey.csv", "would replace survey.csv"),
        ("--grade broken.toml class", "Step 4 of broken.toml has a command that fails."),
        ("--grade unmade.toml class", "Step 3 of unmade.toml checks sum, which its answer does not make."),
        ("--grade endless.toml class --seconds 0.5", "The lesson's own answers did not finish."),
        ("--grade reading.toml class", "nothing to mark"),
    ],
)
def test_a_wrong_call(sycrun, folder, call, message):
    hand_in({"ann.syc": RIGHT})
    Path("empty").mkdir()
    Path("broken.toml").write_text(LESSON.replace("two*total", "three*total"))
    Path("unmade.toml").write_text(LESSON.replace('["total"]', '["sum"]'))
    Path("endless.toml").write_text(LESSON.replace("MAT two=2", ENDLESS.replace("\n", "\\n")))
    Path("reading.toml").write_text('title = "Prose"\n[[step]]\nsay = "Read."')
    before = files_under(folder)
    done = sycrun(*call.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert files_under(folder) == before
