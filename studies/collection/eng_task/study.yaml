title: English past tenses (task)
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
      part2/eng.train: 4e6916b9a8877c4d3623f1ca4e6539f0670bdc5e
      part2/eng.dev: e618f3b53deec7f3d5d5dbfeb96930efe4981f5e
      part2/eng.judgements.dev: 2b8727f19cec1827f929334c99c8c4774cae6a4c
      part2/eng.judgements.tst: d35dcbd708ef7559b24bc9b0488a4f1f3e570757
inputs:
  lexicon: eng.train
  heldout: eng.dev
  responses:
    rating: {file: eng.judgements.dev, scale: [0, 7]}
  test: eng.judgements.tst
  default_classes: frequency
  # The lexicon marks dark and syllabic consonants; the wugs do not.
  same_segments: {lˠ: l, l̩ˠ: l, m̩: m, n̩: n, ŋ̍: ŋ}
