"""Encoders written out to run fast on a CPU, each tested against its plain form."""
