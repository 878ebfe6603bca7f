"""HELP pages and the reference, made from the declarations."""
