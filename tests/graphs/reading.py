"""Plots as a reader of the JSON report gets them."""

import json

import numpy as np

from interp import render


def plots(results):
    return [entry for entry in json.loads(render.report("json", results)) if entry["type"] == "plot"]


def plot(session, commands):
    return plots(session.run(commands))[-1]


def layers(plot, mark, panel=None):
    return [layer for layer in plot["layers"] if layer["mark"] == mark and panel in (None, layer["panel"])]


def pairs(layer):
    return np.array([layer["x"], layer["y"]], dtype=float)
