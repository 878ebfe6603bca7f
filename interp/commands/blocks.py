"""Blocks.

The interpreter runs these itself. They are declared here so that they have a syntax, help and completion.
"""

from interp.declarations.commands import Command

_FOR = "MAT total=0\nFOR i=1 TO 9 STEP 2\n  MAT total=total+i\nNEXT\nSHOW total"
_WHILE = "MAT x=1\nWHILE x<100\n  MAT x=2*x\nENDWHILE\nSHOW x"
_IF = "USE usdata\nIF wine>3 THEN\n  LET taste$='wine'\nELSE\n  LET taste$='other'\nENDIF\nLIST / N=3"


BLOCKS = [
    Command(
        "FOR",
        "i=first TO last [STEP step]",
        shape="loop",
        role="FOR",
        example=_FOR,
        subject="matrices",
        help="Repeat the commands up to NEXT. Within them, `i` is a number in expressions and `&i` is text in names.",
    ),
    Command("NEXT", role="NEXT", example=_FOR, help="End a FOR block."),
    Command(
        "WHILE",
        "condition",
        shape="formula",
        arity=(1, 1),
        role="WHILE",
        example=_WHILE,
        subject="matrices",
        help="Repeat the commands up to ENDWHILE for as long as the condition holds.",
    ),
    Command("ENDWHILE", role="ENDWHILE", example=_WHILE, help="End a WHILE block."),
    Command(
        "IF",
        "condition THEN [command]",
        shape="formula",
        arity=(1, 1),
        subject="variables",
        role="IF",
        example=_IF,
        help="Run one command, or those up to ELSE or ENDIF, where the condition holds.\n\n"
        "Over LET, RECODE and DELETE it works case by case. A missing condition runs neither arm.",
    ),
    Command("ELSE", role="ELSE", example=_IF, help="Start the other arm of an IF block."),
    Command(
        "ELSEIF",
        "condition THEN",
        role="ELSEIF",
        example="IF 1>2 THEN\n  NOTE 'first'\nELSEIF 2>1 THEN\n  NOTE 'second'\nENDIF",
        help="Start another arm of an IF block, with its own condition.",
    ),
    Command("ENDIF", role="ENDIF", example=_IF, help="End an IF block."),
]
