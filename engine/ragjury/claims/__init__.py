"""Sentences, their citations, and the atomic claims that they make."""

from ragjury.claims.answer_parser import ParsedText, parse_text
from ragjury.claims.citation_base import detect_citation_base
from ragjury.claims.decomposition import DECOMPOSER, decompose, split_facts

__all__ = ["DECOMPOSER", "ParsedText", "decompose", "detect_citation_base", "parse_text", "split_facts"]
