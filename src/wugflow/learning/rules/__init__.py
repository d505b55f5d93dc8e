"""Minimal generalisation."""
