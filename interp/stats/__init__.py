"""The mathematics: arrays in, plain records out. docs/methods.md gives the formulas.

Functions of matrices take a stack `(..., p, k)`, so one fit, many starts and many resamples are the same code.
"""
