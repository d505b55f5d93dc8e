title: Russian prepositions
citation: Linzen, Kasyanenko and Gouskova 2013
licence: BSD
version: 1
informed: []
assumptions:
  - >-
    As in the authors' analysis, the answers to xsin, xsUm and kup are reversed and xrix is dropped.
  - >-
    Only a wug's stem and stress are given; we assume the instrumental ending -om.
  - >-
    We turn Cyrillic into phonemes by rule, with consonants palatal before soft letters and no vowel
    reduction.
sources:
  - repository: TalLinzen/russian-preps
    commit: e7e4c7ef23c6525946c9c7ef1d592ce0f6c41f0e
    files:
      results/responses.csv: 648a9f932b044fa13e6f85cbc2e3fe790795a05a
      results/corpus/s_rnc_unpruned.csv: 0cd41e664cf99044e226bc61d3e5937e24391f64
inputs:
  lexicon: lexicon.tsv
  tag: S+INS
  responses:
    choice: {file: trials.tsv, kind: choice}
