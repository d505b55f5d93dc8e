title: Turkish final voicing
citation: Becker, Ketrez and Nevins 2011, in the files of Blake Allen and Michael Becker
licence: not stated
version: 1
informed: [maxent, speaker]
assumptions:
  - >-
    We read the lexicon's third column as a variant's share, and each wug's number as the share of
    24 people who chose the alternating form.
  - >-
    In that form k goes after a vowel, and the other stops are voiced. The source writes every
    suffix as i.
sources:
  - repository: kuzum99/sublexical
    commit: aa1a4ee827f3f6771089864ecbb7c146b9b44241
    files:
      examples/turkish/training.txt: 4be5dbe85c84b8a327e4c18b7d2a8385074496c7
      examples/turkish/testing.txt: 41ead7f7e90b267f1c32314f034f0aeffcc37688
inputs:
  lexicon: {file: training.txt, columns: {lemma: 1, form: 2, share: 3}}
  tag: N;PSS3S
  same_segments: {ʤ: dʒ, ʧ: tʃ}
  responses:
    choice:
      file: items.tsv
      kind: choice
      columns: {form: [alternating, faithful]}
      classes: {alternating: alternating, faithful: faithful}
