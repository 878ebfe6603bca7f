import pytest

from interp import SycError
from interp.expressions.lists import literal_number
from interp.expressions.terms import crossings
from interp.model.data import Data
from interp.model.matrix import Matrix
from interp.syntax.parser import parse
from interp.syntax.statements import Lines

DATA = Data.of(Matrix.of([0] * 9, columns=["y1", "y2", "a", "b", "x1", "x2", "x3", "F(1)", "F(2)"]))


def parsed(text):
    statement = Lines("", f"MODEL {text}").statement()
    return parse("terms", statement, statement.word.end, statement.end)[0]


def spelled(side):
    found = (each for term in side for each in crossings(term, DATA, literal_number))
    return " ".join("*".join(variable.name for variable in each) for each in found)


@pytest.mark.parametrize(
    ("text", "left", "right"),
    [
        ("y1 = a + b + a*b", "y1", "a b a*b"),
        ("y1,y2=a +b+x1..x3", "y1 y2", "a b x1 x2 x3"),
        ("y1 y2 * a", "", "y1*a y2*a"),
        ("f(2)*f(1)", "", "F(2)*F(1)"),
        ("y1 = a*a * F(1..2)", "y1", "a*a*F(1) a*a*F(2)"),
        ("y1 = a +,\n  b", "y1", "a b"),
    ],
)
def test_terms_cross_their_lists(text, left, right):
    terms = parsed(text)
    assert (spelled(terms.left), spelled(terms.right)) == (left, right)


def test_a_side_may_be_a_signed_number():
    assert parsed("y1 = -2.5").right[0].lists[0][0].value == -2.5


@pytest.mark.parametrize("text", ["y1 = a - b", "y1 = a -b", "y1 = a^2", "y1 = a:b"])
def test_other_operators_are_refused_with_the_rule(text):
    with pytest.raises(SycError, match="joined by"):
        parsed(text)
