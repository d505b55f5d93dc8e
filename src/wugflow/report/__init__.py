"""From evaluations to one self-contained page, and its figures."""
