title: French plurals of -al and -aj
citation: Becker, Clemens and Nevins 2017, in the files of Blake Allen and Michael Becker
licence: not stated
version: 1
informed: [maxent, speaker]
assumptions:
  - >-
    We read the lexicon's third column as a variant's share.
  - >-
    We read each wug's first number as its mean in experiment 1, from 1 (faithful) to 7
    (alternating), and treat that as a share without n.
  - >-
    Wugs in -ɛl and -ɛj are left out, since their alternating form is not given.
sources:
  - repository: kuzum99/sublexical
    commit: aa1a4ee827f3f6771089864ecbb7c146b9b44241
    files:
      examples/french/training.txt: 4f42cba96d5a5954746835775e1d3b585976403d
      examples/french/testing.txt: 89160e596befd109705fcdf6c4d88d9ab670bc15
inputs:
  lexicon: lexicon.tsv
  tag: N;PL
  responses:
    choice:
      file: items.tsv
      kind: choice
      columns: {form: [alternating, faithful], share: mean}
      classes: {alternating: alternating, faithful: faithful}
      scale: [1, 7]
