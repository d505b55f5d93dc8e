# The paper's Table 3, on the English past tenses of Albright and Hayes 2003, as transcribed by
# Colin Wilson. Add `--config data=FOLDER` to read the files from a folder.
results: results/albright_hayes2003

download:
  url: https://raw.githubusercontent.com/colincwilson/mingen/2c97f989cb1429839a62b4d2734a29afefb46c78/albrighthayes2003
  files:
    CELEXFull_unimorph.tsv: 6353bf4f77b11a2841dee9288626acc75bd596af
    Wug_ipa.tsv: 3d66b8bd5a46fb23350cde63c4e14a035947a7fd

# The published models learnt from the whole lexicon.
holdout: 0

evaluation:
  class_table: table3

inputs:
  eng:
    lexicon: CELEXFull_unimorph.tsv
    tag: V;PST;1;SG
    same_tags: {V;PST;1;SG: V;PST}
    # The lexicon writes the syllabic past tense as ɨ d, and the wugs as ə d.
    same_segments: {ɨ: ə}
    wugs: {file: Wug_ipa.tsv, columns: {lemma: lemma_ipa, form: past_ipa}}
    responses:
      ratings: &core_verbs
        file: Wug_ipa.tsv
        columns:
          {lemma: lemma_ipa, form: past_ipa, class: past_type2,
           rating: mean_rating_phonotactic_adjusted}
        scale: [1, 7]
        classes: {Regulars: regular, Irregulars: irregular}
        # The 41 core verbs, each with its regular and its first irregular.
        drop: {lemma_type: Peripheral}
        first_in_class: true
      production:
        <<: *core_verbs
        columns:
          {lemma: lemma_ipa, form: past_ipa, class: past_type2,
           rating: production_prob_phonotactic_resid}
        scale: unbounded

systems:
  published_mgl:
    dev:
      file: Wug_ipa.tsv
      columns: {lemma: lemma_ipa, form: past_ipa, score: Rule-based model predicted}
  published_gcm:
    dev:
      file: Wug_ipa.tsv
      columns: {lemma: lemma_ipa, form: past_ipa, score: Analogical model predicted}
