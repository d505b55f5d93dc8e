"""Using trained models: scores, forms and explanations."""
