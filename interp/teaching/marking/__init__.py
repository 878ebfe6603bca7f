"""Marks a folder of scripts against a lesson: `sycrun --grade`. See docs/marking.md."""
