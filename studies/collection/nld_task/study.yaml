title: Dutch past tenses (task)
citation: Pimentel, Ryskina et al. 2021, SIGMORPHON Shared Task 0, part 2
licence: not stated
version: 1
informed: [m2, maxent, speaker]
assumptions:
  - >-
    A form's class is `commonest` if no rival has a more frequent BAP in the lexicon, and else
    `rarer`.
sources:
  - repository: sigmorphon/2021Task0
    commit: a8b31713b838bdb32a9bd84a866ee7d330a0badb
    files:
      part2/nld.train: 090956421b57a1b8378c5fef56ce21a7bb785a21
      part2/nld.dev: 7b470c1f9684a785b96d90b434d334e65f573861
      part2/nld.judgements.dev: 880225bbb46e7ebe4580d2b2563743c48bc0b2f9
      part2/nld.judgements.tst: f8aa03806342bb34286718d52b3e95f84f9526ce
inputs:
  lexicon: nld.train
  heldout: nld.dev
  responses:
    rating: {file: nld.judgements.dev, scale: [0, 7]}
  test: nld.judgements.tst
  default_classes: frequency
