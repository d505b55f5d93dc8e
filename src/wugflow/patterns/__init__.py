"""From entries to alternation patterns: TAP, BAP and FAP."""
