"""From text to statements and trees. Nothing here knows what a command does."""
