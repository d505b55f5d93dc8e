title: English nouns in -ity and -ness
citation: Hofmann et al. 2025
licence: MIT
version: 1
informed: []
assumptions:
  - >-
    Each letter of the transcription is a segment.
  - >-
    A nonce noun is its base with ɪti or nəs, and is spelt with -ability, -ivity, -osity or -ishity.
sources:
  - repository: valentinhofmann/llms-adjective-nominalization
    commit: 73960557a379d7b635062fbe445a05691560f362
    files:
      data/survey_responses.json: 6cc72a7953ea79c0e7a871c05069a6cb3816cb1a
      src/gcm/nonce.txt: 37d8d1832a5161387bf9c63dde332d899aa461e7
      src/gcm/exemplars/able.in: fce3b96765fa953f7db2b503713b846e1f73a1ee
      src/gcm/exemplars/ish.in: c4ed0648fb0809ff3e15dd1fe6ef073acdf09d0c
      src/gcm/exemplars/ive.in: 1d741ff4b7a8c43be58a6880d549977f0fc80b78
      src/gcm/exemplars/ous.in: 5375acd39352f0a91c8472f750ea2c147f1793d2
inputs:
  lexicon: lexicon.tsv
  tag: N;NMLZ
  same_segments: {ʤ: dʒ, ʧ: tʃ}
  carrier: It is {lemma}, and I noticed its {form}.
  responses:
    choice: {file: trials.tsv, kind: choice}
