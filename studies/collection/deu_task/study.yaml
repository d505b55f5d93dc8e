title: German past participles (task)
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
      part2/deu.train: 66e4c634e607f09dc45b183dbddb160ed2b0a97e
      part2/deu.dev: 327efac4cb7c10cf888d00918dac9de253f07c41
      part2/deu.judgements.dev: afb69a48a2b1a2f49f3df0ea94d5adaf8cbe0a60
      part2/deu.judgements.tst: 1038385e0f284feeb3806da5be4eb2c729ae06d3
inputs:
  lexicon: deu.train
  heldout: deu.dev
  responses:
    rating: {file: deu.judgements.dev, scale: [0, 7]}
  test: deu.judgements.tst
  default_classes: frequency
  # Three test wugs have vowels that the lexicon lacks. They stay as written.
  same_segments: {e: e, o: o}
