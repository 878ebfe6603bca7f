"""The operators, tightest first."""

from typing import NamedTuple


class Operator(NamedTuple):
    signs: str
    """Parted by blanks."""
    help: str
    example: str

    @property
    def sign(self) -> str:
        return self.signs.split()[0]


OPERATORS = (
    Operator("##", "Power, cell by cell: a##2 squares each cell.", "[1 2; 3 4]##2"),
    Operator(
        "^  **", "Matrix power: a^2 is a*a. It is as tight as ##, and in LET the two are the same.", "[1 2; 3 4]^2"
    ),
    Operator("-", "Change of sign.", "-[1 2]"),
    Operator("*", "Matrix product: it multiplies rows by columns. In LET, it works case by case.", "[1 2]*[3; 4]"),
    Operator("#  /", "Multiply and divide, cell by cell. They are as tight as *.", "[1 2]#[3 4]/2"),
    Operator("+  -", "Add and subtract.", "[1 2]+[3 4]-1"),
    Operator("||", "Join side by side.", "[1; 2] || [3; 4]"),
    Operator("//", "Join by stacking.", "[1 2] // [3 4]"),
    Operator(
        "=  ==  <>  ><  <  <=  >  >=",
        "Comparisons: 1, 0, or missing. Only x=. and its kin test for missing.",
        "[1 2 .]>1",
    ),
    Operator("NOT", "Logic has three values: true, false and missing.", "NOT [1 0 .]"),
    Operator("AND", "False AND missing is false.", "[1 0] AND ."),
    Operator("OR", "True OR missing is true.", "[1 0] OR ."),
)
