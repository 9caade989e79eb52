"""Putting checks to people: sessions, their queues, and the owner's corrections."""
