"""Finds room for labels, so that none overprints another. It works in any unit: pixels or characters."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from interp.model.matrix import Floats
from interp.model.plots import Layer

_TURNS = np.radians([0, 45, -45, 90, -90, 135, -135, 180, 22, -22, 68, -68, 112, -112, 158, -158])
_MOST_OBSTACLES = 2000
_STOPS_ON_AN_ARROW = 25


class Room:
    """A panel of some width and height, with places that labels had better not cover."""

    def __init__(self, size: Floats, obstacles: Floats, clearance: float = 0) -> None:
        self._size, self._clearance = size, clearance
        self._obstacles = obstacles[:: len(obstacles) // _MOST_OBSTACLES + 1]
        self._centres, self._halves = np.empty((0, 2)), np.empty((0, 2))

    def holds(self, place: Floats) -> bool:
        return bool(((place >= 0) & (place <= self._size)).all())

    def beside(self, anchor: Floats, size: Floats, gaps: Floats, origin: Floats) -> Floats | None:
        """The centre for a label at one of some distances from its anchor: near, clear, and away from the origin."""
        across, up = anchor - origin
        angles = round(np.arctan2(up, across) / (np.pi / 4)) * np.pi / 4 + _TURNS
        directions = np.column_stack([np.cos(angles), np.sin(angles)])
        to_the_edge = np.clip(directions * np.sqrt(2), -1, 1) * size / 2
        centres = (anchor + to_the_edge + gaps[:, None, None] * directions).reshape(-1, 2)
        return self.take(centres, size)

    def take(self, centres: Floats, size: Floats) -> Floats | None:
        """The first free one of some centres, or a later one that covers less. None if none is free."""
        half = size / 2
        is_inside = ((centres >= half) & (centres <= self._size - half)).all(axis=1)
        overlaps = np.any((np.abs(centres[:, None] - self._centres) < half + self._halves).all(axis=2), axis=1)
        free = np.flatnonzero(is_inside & ~overlaps)
        if len(free) == 0:
            return None
        covered = (np.abs(centres[free, None] - self._obstacles) < half + self._clearance).all(axis=2).sum(axis=1)
        best: Floats = centres[free[np.argmin(np.minimum(covered, 3) * 1.5 * len(_TURNS) + free)]]
        self._centres, self._halves = np.vstack([self._centres, best]), np.vstack([self._halves, half])
        return best


def obstacles_in(layers: Iterable[Layer]) -> Floats:
    """A row for each point, and for some places along each arrow."""
    places = [np.empty((0, 2))]
    for layer in layers:
        if layer.mark == "points" and layer.size > 0:
            places.append(np.column_stack(layer.known_pairs()))
        elif layer.mark == "arrows":
            tips = np.column_stack(layer.known_pairs())
            places += [share * tips for share in np.linspace(0, 1, _STOPS_ON_AN_ARROW)]
    return np.vstack(places)


def labels_in(layers: Iterable[Layer]) -> list[tuple[Layer, Floats, str]]:
    """Each label and tag with its layer and its anchor, in the order in which they get their room."""
    return [
        (layer, np.array([x, y], dtype=float), text)
        for layer in layers
        if layer.mark in ("labels", "tags")
        for x, y, text in zip(layer.x, layer.y, layer.texts, strict=True)
        if text and np.isfinite(x) and np.isfinite(y)
    ]
