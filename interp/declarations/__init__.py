"""How commands, options, functions and procedures are declared, and how a statement is bound to them.

Validation, abbreviation, did-you-mean, HELP, completion, `--check` and the reference all read these declarations.
"""
