"""Statistics, as functions over arrays. Nothing is imported here, since `ragjury qa score` needs no NumPy."""
