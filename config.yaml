# Albright and Hayes's Minimal Generalization Learner.
mgl: {}

# The Generalized Context Model, which the paper calls NOS.
gcm: {}

# Our model of speakers' judgements.
speaker: {}
