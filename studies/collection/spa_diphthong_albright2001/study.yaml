title: Spanish diphthongs
citation: Albright, Andrade and Hayes 2001, in the files of Blake Allen and Michael Becker
licence: not stated
version: 1
informed: [maxent, speaker]
assumptions:
  - >-
    We read y and q as j e and w e, and each wug's number as the share of productions with a
    diphthong, in its last e or o.
  - >-
    The number of responses is not given, so there is no noise ceiling.
sources:
  - repository: kuzum99/sublexical
    commit: aa1a4ee827f3f6771089864ecbb7c146b9b44241
    files:
      examples/spanish/old/spanish_train.txt: 7e0add0cbab93d2e47e9924d571525863bd87282
      examples/spanish/old/spanish_test.txt: d666396d63ce870d59b4aff628e7936aebbf640d
inputs:
  lexicon: lexicon.tsv
  tag: V;STRESSED_ROOT
  notation: ipa
  responses:
    choice:
      file: items.tsv
      kind: choice
      columns: {form: [diphthong, faithful]}
      classes: {diphthong: diphthong, faithful: faithful}
