"""Files of side-by-side votes."""
