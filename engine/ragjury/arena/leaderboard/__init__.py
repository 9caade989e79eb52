"""From votes to ratings with intervals."""
