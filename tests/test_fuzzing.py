"""Every input ends in a result or a clear error. FUZZ_ROUNDS=100000 makes a long run of it."""

import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from interp import Session, SycError
from interp.api import full_catalog
from interp.declarations.save_forms import in_full
from interp.formats import text as delimited
from interp.runtime.checker import Checker
from interp.runtime.state import Runtime
from tests.formats.test_systat import by_hand
from tests.formats.test_text import ROWS, forms
from tests.support import FIXTURES, opened, same_table

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "600"))
CATALOG = full_catalog()
SCRIPTS = [
    *(
        example
        for command in (in_full(CATALOG, each) for each in CATALOG.commands())
        for example in (command.example, *map(command.example_of, command.options))
    ),
    *(
        re.sub(r"(?m)^//.*\n?", "", part)
        for path in sorted(FIXTURES.parent.glob("cases/*.syc"))
        for part in path.read_text(encoding="utf-8").split("\n\n")
    ),
]
# Endless loops, lessons and plots are left out, since they take long and are no faults.
SCRIPTS = [script for script in SCRIPTS if not re.search("WHILE|BOOT|GSAVE|40000|1234567|1e", script)]
PIECE = re.compile(r"[\w.$]+|\s|.")
ODDITIES = [
    *"()[];,=/'\"&@$.~*^-\n\\\0é²",
    "..",
    "''",
    "[]",
    "0",
    "-1",
    "2.5",
    "1e-320",
    "m(1>2;)",
    "usdata",
    "youth",
    " THEN ",
]


def mutated(pieces, stock, chance):
    pieces = list(pieces)
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(len(pieces) + 1)
        pieces[place : place + chance.choice([0, 1, 1, 2])] = chance.choices(stock, k=chance.choice([0, 1, 1, 2]))
    return pieces


def survive(run, what):
    try:
        with suppress(SycError):
            run()
    except Exception as failure:
        pytest.fail(f"{failure!r} on {what!r}")


def test_commands_and_typed_data():
    chance = random.Random(ROUNDS)
    words = sorted({piece for script in SCRIPTS for piece in PIECE.findall(script)})
    for _ in range(ROUNDS):
        pieces = PIECE.findall(chance.choice(SCRIPTS))
        text = "".join(mutated(pieces, chance.choice([words, pieces, ODDITIES]), chance))
        if re.search(r"(?i)\.\.[/\\]|[\s'\",][/~]\S*/|~\w|(SAVE|WORK|EXTRACT|OUTPUT|EXPORT)\W*[/~]", text):
            continue  # It could write outside the test's folder.
        session = Session()
        session._interpreter.on_error = str
        survive(lambda text=text, session=session: str(session.run(text)), text)
        survive(lambda text=text: Checker(Runtime(CATALOG, str), str).run("fuzz", text), text)


@pytest.mark.parametrize("suffix", [".syd", ".csv"])
def test_data_files(suffix, session):
    chance = random.Random(ROUNDS)
    texts = [form if isinstance(form, bytes) else form.encode() for form in forms(ROWS).values()]
    texts += [b"  a  b c\na 1\nb .6 1\nc .3 .4 1\n", b",a,b\na,1,.5\nb,.5,1\n", b"1 2\n3 4\n"]
    originals = texts if suffix == ".csv" else [by_hand(), by_hand(mac=True), (FIXTURES / "version-1.syd").read_bytes()]
    for _ in range(ROUNDS):
        original = chance.choice(originals)
        content = bytearray(original)
        if chance.random() < 0.5:
            content[chance.randrange(len(content))] = chance.choice([*range(8), *b'\x81\x82\xff$,"\n'])
        else:
            content = mutated(original, chance.choice([original, range(256)]), chance)
        Path(f"f{suffix}").write_bytes(bytes(content))
        survive(lambda: str(session.run(f"USE f{suffix}\nLIST")), bytes(content))


def test_a_file_reads_the_same_in_blocks_as_whole(monkeypatch):
    chance = random.Random(ROUNDS)
    originals = [form.encode("ascii", "ignore") for form in forms(ROWS * 130).values() if isinstance(form, str)]
    monkeypatch.setattr(delimited, "BLOCK", 1500)
    monkeypatch.setattr(delimited, "_LEAST_TAIL", 200)
    for _ in range(ROUNDS // 10):
        original = chance.choice(originals)
        middle = len(original) // 2
        content = original[:middle] + bytes(mutated(original[middle:], b'",;\t \n\r.-1exNA', chance))
        Path("f.csv").write_bytes(content)
        found = []
        monkeypatch.setattr("interp.formats.text.large._FEW_CELLS", chance.choice([0, 1e9]))
        for size in (1, 1 << 30):
            monkeypatch.setattr(delimited, "LARGE", size)
            with suppress(SycError):
                found.append(opened("f.csv"))
        assert len(found) != 1
        if found:
            same_table(*found)
