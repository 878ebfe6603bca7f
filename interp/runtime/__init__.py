"""The session, and the machinery that binds and runs commands and evaluates expressions."""
