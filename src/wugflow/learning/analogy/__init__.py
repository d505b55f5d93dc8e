"""Reasoning from real words: their changes, and the neighbours of a wug."""
