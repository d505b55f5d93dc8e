# German noun plurals, in spelling, from study 1 of McCurdy, Goldwater and Lopez 2020.
# Add `--config data=FOLDER`, for a folder with the three files that docs/inputs.md describes.
results: results/mccurdy2020

inputs:
  deu:
    lexicon: nouns.tsv
    responses:
      rating: {file: ratings.csv, scale: [1, 5], aggregate: mean}
      production: {file: productions.csv, kind: production}
