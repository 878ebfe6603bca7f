"""Measurement invariance by multi-group maximum likelihood exploratory factor analysis (Meredith 1993).

`likelihood` is one group's model, `scoring` fits several groups with parameters in common, and `models` is the four
nested models. `blame` and `means` draw on their fits.
"""
