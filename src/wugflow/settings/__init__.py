"""Validated settings. Nothing here imports pandas or torch, so the Snakefile starts fast."""
