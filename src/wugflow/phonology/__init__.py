"""Sounds: segments, their features, and how alike words are."""
