"""From scores and responses to a comparison of models."""
