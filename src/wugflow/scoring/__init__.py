"""Using trained models: scores, forms, explanations and designs."""
