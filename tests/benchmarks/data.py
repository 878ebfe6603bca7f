"""Made-up data with a known factor structure."""

import numpy as np
import polars as pl


def simulated(cases, variables, factors, seed=1):
    random = np.random.default_rng(seed)
    loadings = random.uniform(-0.12, 0.12, (variables, factors))
    loadings[np.arange(variables), np.arange(variables) % factors] = random.uniform(0.45, 0.75, variables)
    common = random.standard_normal((cases, factors)) + 0.4 * random.standard_normal((cases, 1))
    return common @ loadings.T + 0.7 * random.standard_normal((cases, variables))


def write_csv(path, values):
    names = [f"V{number}" for number in range(1, values.shape[1] + 1)]
    pl.DataFrame(values, schema=names, nan_to_null=True).write_csv(path, float_precision=4)


def with_gaps(values, share):
    return np.where(np.random.default_rng(2).random(values.shape) < share, np.nan, values)


def in_categories(values):
    return np.digitize(values, [-1.2, -0.4, 0.3, 1.1]) + 1
