"""Judges that a user has fine-tuned, or adapted to people's labels."""
