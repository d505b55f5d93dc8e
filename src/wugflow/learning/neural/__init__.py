"""What the LSTM models M1, M2 and M3 share."""
