# Does knowing a noun's gender help a model to fit German speakers? Study 2 of McCurdy, Lopez and
# Goldwater 2020, who showed each nonce noun with an article that differed between participants.
# Add `--config data=FOLDER`, for a folder with the two files that docs/comparisons.md describes.
results: results/mccurdy2020_gender
models: [m2, m2_blind, mgl, mgl_blind, gcm, gcm_blind, speaker, speaker_blind]

variants:
  m2_blind: {model: m2, properties: []}
  mgl_blind: {model: mgl, properties: []}
  gcm_blind: {model: gcm, properties: []}
  speaker_blind: {model: speaker, properties: []}

inputs:
  deu:
    lexicon: nouns_gender.tsv
    properties: [gender]
    responses:
      rating:
        file: study2.csv
        keep: {Q_Task: rating}
        columns:
          {participant: S_Participant_ID, lemma: Q_Lemma, gender: Q_Gender, form: Q_PL_Form,
           class: Q_PL_Suffix, rating: Q_Response}
        scale: [1, 5]
        aggregate: mean
      production:
        file: study2.csv
        kind: production
        keep: {Q_Task: production}
        columns:
          {participant: S_Participant_ID, lemma: Q_Lemma, gender: Q_Gender, response: Q_Response,
           class: Q_PL_Suffix}
