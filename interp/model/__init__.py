"""The values that pass between the layers: matrices, and the results that commands show."""
