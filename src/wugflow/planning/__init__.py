"""How large an experiment must be: simulating it, and judging each simulation as a run would."""
