"""The steps of a run, from files to files. Each takes a request that `plan` makes."""
