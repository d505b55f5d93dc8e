title: German plurals
citation: McCurdy, Goldwater and Lopez 2020, study 1
licence: CC0 (responses); not stated (lexicon)
version: 1
informed: [maxent, speaker]
assumptions:
  - >-
    A form's class is its suffix, whatever the umlaut.
  - >-
    The lexicon is the nominative plurals of the 2021 task's German list, in spelling.
sources:
  - repository: kmccurdy/german-wug-data
    commit: 24115e5052ba9c9121616267f7cc28b0bf5dd85a
    files:
      study1_data/study1_data.csv: 5a0428a52850ece009ddbb685849d9626ff6eb4f
  - repository: sigmorphon/2021Task0
    commit: e9b5293cb1dd674eae47e42b3db1b2fb14f9f652
    files:
      part2/deu_ipa.tsv: ef808c5a165c1357b8aa2fe92a1c549690361fa7
inputs:
  lexicon: {file: deu_ipa.tsv, columns: {lemma: 4, form: 5, tag: 3}, keep: {3: N;NOM;PL}}
  carrier: Hier ist ein {Lemma}. Dort sind viele {Form}.
  responses:
    rating:
      file: study1_data.csv
      keep: {Q_Task: rating}
      columns:
        {participant: S_Participant_ID, lemma: Q_Lemma, form: Q_PL_Form, class: Q_PL_Suffix,
         rating: Q_Response}
      scale: [1, 5]
      aggregate: mean
