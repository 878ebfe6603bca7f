"""Lessons, which the prompt runs."""
