"""Random expressions against numpy, and the stated limits."""

import operator
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interp import Session
from tests.benchmarks.data import simulated
from tests.support import close, refusal, with_data

VALUES = dict(zip("abc", np.random.default_rng(1).normal(size=(3, 3, 3)), strict=True))
ATOM = 9
# Each is its precedence, and what it does to two 3 x 3 matrices.
OPERATORS = {"+": (1, operator.add), "-": (1, operator.sub), "#": (2, operator.mul), "*": (2, operator.matmul)}
WRAPPERS = {
    "TRP({})": np.transpose,
    "SQR(ABS({}))": lambda m: np.sqrt(np.abs(m)),
    "({})(3 1 2;)": lambda m: m[[2, 0, 1]],
    "(({})/(1+b##2))": lambda m: m / (1 + VALUES["b"] ** 2),
    "(a - COLMEAN({}))": lambda m: VALUES["a"] - m.mean(axis=0),
    "(c # ROWMAX({}))": lambda m: VALUES["c"] * m.max(axis=1, keepdims=True),
    "(({})^2)": lambda m: m @ m,
    "(a || ({}) // c || b)(2..4;3..5)": lambda m: np.block([[VALUES["a"], m], [VALUES["c"], VALUES["b"]]])[1:4, 2:5],
}


def combined(left, symbol, right):
    """Parentheses only where precedence needs them."""
    level, compute = OPERATORS[symbol]
    sides = (f"({left[0]})" if left[2] < level else left[0], f"({right[0]})" if right[2] <= level else right[0])
    return symbol.join(sides), compute(left[1], right[1]), level


EXPRESSIONS = st.recursive(
    st.sampled_from([(name, value, ATOM) for name, value in VALUES.items()] + [("-a", -VALUES["a"], ATOM)]),
    lambda inner: (
        st.builds(combined, inner, st.sampled_from(list(OPERATORS)), inner)
        | st.builds(
            lambda form, each: (form.format(each[0]), WRAPPERS[form](each[1]), ATOM),
            st.sampled_from(list(WRAPPERS)),
            inner,
        )
    ),
    max_leaves=10,
)


@settings(max_examples=200)
@given(EXPRESSIONS)
def test_random_expressions_agree_with_numpy(expression):
    session = Session()
    for name, value in VALUES.items():
        session[name] = value
    session.run(f"MAT x={expression[0]}")
    close(session["x"], expression[1], 1e-10 * (1 + np.abs(expression[1]).max()))


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        ("MAT x=" + "(" * 50_000 + "1" + ")" * 50_000, "nested more than 200 deep"),
        ("MAT x=" + "-" * 5000 + "a", "nested more than 200 deep"),
        ("MAT x=" + "2^" * 5000 + "1", "nested more than 200 deep"),
        ("MAT x=" + "(" * 50_000, "nested more than 200 deep"),
        ("IF 1 THEN " * 5000 + "MAT x=1", "nested more than 40 deep"),
        ("WHILE 1\n" * 5000, "nested more than 40 deep"),
        ("MAT x=I(900000)", "GB of memory"),
        ("MAT x=M(1e6,1e6,0)", "GB of memory"),
        ("MAT x=M(1e6,1,1)*M(1,1e6,1)", "GB of memory"),
        ("MAT x=KRON(I(1000),I(1000))", "GB of memory"),
        ("MAT x=DIAG(M(1e6,1,1))", "GB of memory"),
        ("MAT x=CORR(M(2,300000,1))", "GB of memory"),
        ("MAT i=M(1,1e6,1)\nMAT x=[1](i;i)", "GB of memory"),
        ("REPEAT 1e13", "GB of memory"),
        ("INPUT X(1..1e12)", "at most 1,000,000"),
        ("MATCH a b / BOOT=1e9", "from 1 to 1,000,000"),
    ],
    ids=lambda value: value[:24],
)
def test_past_a_limit_the_refusal_is_clear(commands, message, session):
    error = refusal(session, commands)
    assert message in error
    assert len(error) < 600


def test_a_file_that_submits_itself_stops_even_when_told_to_go_on(sycrun):
    Path("self.syc").write_text("SUBMIT self\nSUBMIT self\n")
    done = sycrun("--keep-going", "self.syc")
    assert (done.returncode, done.stderr.count("Does a file submit itself?")) == (1, 2)


def test_ordinary_large_input_works(session):
    session.run(
        "FOR i=1 TO 1\n" + "IF 1 THEN\n" * 38 + "MAT deep=" + "SQR(" * 199 + "1" + ")" * 199 + "\nENDIF" * 38 + "\nNEXT"
    )
    session.run("MAT x=" + "+".join(map(str, range(1, 2001))))
    close([session["x"], session["deep"]], [[[2001000]], [[1]]])
    values = simulated(30, 2000, 3)
    wide = with_data(values)
    wide.run(f"PRINT NONE\nMODEL v1..v600\nESTIMATE / NUMBER=3\nLET total={'+'.join(f'v{n}' for n in range(1, 2001))}")
    close(wide.data.column(2000), values.sum(axis=1))
