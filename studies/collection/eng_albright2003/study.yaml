title: English past tenses
citation: Albright and Hayes 2003, as transcribed by Colin Wilson
licence: not stated
version: 1
informed: [m2, maxent, speaker]
assumptions:
  - >-
    We use the adjusted ratings of the 41 core verbs, each with its regular and its first irregular.
  - >-
    The lexicon's ɨ is the wugs' ə.
sources:
  - repository: colincwilson/mingen
    commit: 2c97f989cb1429839a62b4d2734a29afefb46c78
    files:
      albrighthayes2003/CELEXFull_unimorph.tsv: 6353bf4f77b11a2841dee9288626acc75bd596af
      albrighthayes2003/Wug_ipa.tsv: 3d66b8bd5a46fb23350cde63c4e14a035947a7fd
inputs:
  lexicon: CELEXFull_unimorph.tsv
  tag: V;PST
  same_segments: {ɨ: ə}
  carrier: They like to {lemma}. Yesterday they {form}.
  responses:
    rating:
      file: Wug_ipa.tsv
      columns:
        {lemma: lemma_ipa, form: past_ipa, spelling: lemma, spelled_form: past_orth,
         class: past_type2, rating: mean_rating_phonotactic_adjusted}
      scale: [1, 7]
      classes: {Regulars: regular, Irregulars: irregular}
      drop: {lemma_type: Peripheral}
      first_in_class: true
