"""HELP pages, the reference and the lessons, all made from the declarations and from data files."""
