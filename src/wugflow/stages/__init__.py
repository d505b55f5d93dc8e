"""The stages of a run, from files to files. `plan` says what each step is asked to do."""
