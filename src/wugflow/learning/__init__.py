"""What models are built from. The models themselves are in `models`."""
