"""ARES's test of a judge: nine mock systems with known success rates, which it should rank in order."""
