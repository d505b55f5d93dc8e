"""Models that learn from a lexicon and score wugs."""
