"""Evaluates expressions. It needs names and values, and knows nothing of commands."""
