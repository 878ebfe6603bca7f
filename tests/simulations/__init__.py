"""Seeded simulations whose results stand in the manual. They take minutes, so the tests run only a few trials."""
