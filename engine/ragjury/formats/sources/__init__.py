"""Files of evidence: sources, corpora and subtitles."""
