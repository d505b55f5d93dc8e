"""Alternation patterns, models and fair comparisons for wug tests."""
