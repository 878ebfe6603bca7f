"""Finding files, knowing where data came from, and writing without loss."""
