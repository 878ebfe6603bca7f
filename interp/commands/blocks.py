"""Blocks.

The interpreter runs these itself. They are declared here so that they have a syntax, help and completion.
"""

from interp.errors import SycError
from interp.runtime.binding import Call
from interp.runtime.declarations import command
from interp.runtime.outline import Outline
from interp.runtime.state import Runtime

_FOR = "MAT total=0\nFOR i=1 TO 9 STEP 2\n  MAT total=total+i\nNEXT\nSHOW total"
_WHILE = "MAT x=1\nWHILE x<100\n  MAT x=2*x\nENDWHILE\nSHOW x"
_IF = "USE usdata\nIF wine>3 THEN\n  LET taste$='wine'\nELSE\n  LET taste$='other'\nENDIF\nLIST / N=3"


def _from_a_token(runtime: Runtime, call: Call) -> None:
    raise SycError(f"{call.command.name} must be written out: it cannot come from a token.")


def _needs_matrices(outline: Outline, call: Call) -> None:
    for node in call.arguments[call.command.name == "FOR" :]:
        outline.need_values(node)


BLOCKS = [
    command(
        "FOR",
        "i=first TO last [STEP step]",
        shape="loop",
        example=_FOR,
        foresee=_needs_matrices,
        help="Repeat the commands up to NEXT. Within them, `i` is a number in expressions and `&i` is text in names.",
    )(_from_a_token),
    command("NEXT", example=_FOR, help="End a FOR block.")(_from_a_token),
    command(
        "WHILE",
        "condition",
        shape="formula",
        arity=(1, 1),
        example=_WHILE,
        foresee=_needs_matrices,
        help="Repeat the commands up to ENDWHILE for as long as the condition holds.",
    )(_from_a_token),
    command("ENDWHILE", example=_WHILE, help="End a WHILE block.")(_from_a_token),
    command(
        "IF",
        "condition THEN [command]",
        shape="formula",
        arity=(1, 1),
        subject="variables",
        example=_IF,
        foresee=lambda outline, call: outline.need_values(call.arguments[0], casewise=True),
        help="Run one command, or those up to ELSE or ENDIF, where the condition holds.\n\n"
        "Over LET, RECODE and DELETE it works case by case. A missing condition runs neither arm.",
    )(_from_a_token),
    command("ELSE", example=_IF, help="Start the other arm of an IF block.")(_from_a_token),
    command(
        "ELSEIF",
        "condition THEN",
        example="IF 1>2 THEN\n  NOTE 'first'\nELSEIF 2>1 THEN\n  NOTE 'second'\nENDIF",
        help="Start another arm of an IF block, with its own condition.",
    )(_from_a_token),
    command("ENDIF", example=_IF, help="End an IF block.")(_from_a_token),
]
