"""Deciding what must run again, and writing results without losing anyone's files."""
