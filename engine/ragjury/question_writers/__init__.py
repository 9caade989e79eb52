"""Models that write questions and answers about passages, for training judges and for asking systems."""
