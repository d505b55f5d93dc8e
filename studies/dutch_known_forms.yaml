# What a second known form adds to accuracy on the past singular of held-out Dutch lexemes.
# Add `--config data=FOLDER`, for a folder with the shared task's nld.train; see accuracy.tsv.
results: results/dutch_known_forms
languages: [lemma, present, lemma_and_present, lemma_and_past_plural]
models: [m2, mgl, speaker]
holdout: 0.15
accuracy: {items: 2000, cells: [V;PST;SG]}
m2: {seeds: 1}

inputs:
  lemma: {lexicon: nld.train, predict_from: [lemma]}
  present: {lexicon: nld.train, predict_from: [V;PRS;1;SG]}
  lemma_and_present: {lexicon: nld.train, predict_from: [lemma, V;PRS;1;SG]}
  lemma_and_past_plural: {lexicon: nld.train, predict_from: [lemma, V;PST;PL]}
