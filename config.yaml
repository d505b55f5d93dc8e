# Albright and Hayes's Minimal Generalization Learner.
mgl:
  # A rule scores the lower limit of hits / scope at this level of confidence.
  confidence: 0.55
  # A number here makes it score hits / (scope + smoothing) instead.
  smoothing: null
  # How an affix that would make an unattested sequence is repaired: none, assimilation (-d to -t
  # after k), or epenthesis (that, and -d to -əd after t).
  repair: assimilation
  # A rule scores at most the upper limit, at this level, of what it gets right outside a more
  # specific rule. null turns that off.
  impugnment: 0.95
  # learn: find the first half of a circumfix behind particles too, and weigh how well it fits.
  # strip: remove it at the start of a word and ignore it, as the task's winner does.
  circumfixes: learn
  # Also learn from cells that have the same form for at least this share of lemmas, such as 0.99.
  syncretism: null

# The Generalized Context Model, which the paper calls NOS.
gcm:
  # Two lemmas at edit distance d have similarity exp(-d / sensitivity).
  sensitivity: 0.4
  # The cost of inserting or deleting a segment. A substitution costs at most 1.
  indel: 0.6
  # As for mgl.
  syncretism: null

# Our model of speakers' judgements.
speaker:
  # As for mgl.
  syncretism: 0.99
