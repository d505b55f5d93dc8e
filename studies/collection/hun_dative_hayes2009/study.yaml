title: Hungarian vowel harmony
citation: Hayes, Zuraw, Siptár and Londe 2009, in the files of Blake Allen and Michael Becker
licence: not stated
version: 1
informed: [maxent, speaker]
assumptions:
  - >-
    We turn spelling into IPA by rule, the same for real and nonce words. A final a or e is long
    before the suffix.
  - >-
    We use the choices, not the ratings.
sources:
  - repository: kuzum99/sublexical
    commit: aa1a4ee827f3f6771089864ecbb7c146b9b44241
    files:
      examples/hungarian/original_hungarian_files/HayesZurawSiptarLonde_webSurveyData.xls:
        3c2880955018b772271adb1fee5e2e499ff42c0b
      examples/hungarian/original_hungarian_files/HungarianFromGoogleRevised.txt:
        fb0ae799d2efc95c07c8d1a64428f21a216ae0c7
inputs:
  lexicon: lexicon.tsv
  tag: N;DAT
  carrier: Ez egy {lemma}. Adok valamit a {form}.
  responses:
    choice: {file: trials.tsv, kind: choice}
