"""From a recording's sound to timed sentences."""
