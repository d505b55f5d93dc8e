# Calderone, Hathout and Bonami 2021, on part 2 of the SIGMORPHON 2021 Shared Task 0
# (Pimentel, Ryskina et al. 2021). Add `--config data=FOLDER` to read the files from a folder.
results: results/sigmorphon2021

download:
  url: https://raw.githubusercontent.com/sigmorphon/2021Task0/a8b31713b838bdb32a9bd84a866ee7d330a0badb/part2
  files:
    eng.train: 4e6916b9a8877c4d3623f1ca4e6539f0670bdc5e
    eng.dev: e618f3b53deec7f3d5d5dbfeb96930efe4981f5e
    eng.judgements.dev: 2b8727f19cec1827f929334c99c8c4774cae6a4c
    eng.judgements.tst: d35dcbd708ef7559b24bc9b0488a4f1f3e570757
    deu.train: 66e4c634e607f09dc45b183dbddb160ed2b0a97e
    deu.dev: 327efac4cb7c10cf888d00918dac9de253f07c41
    deu.judgements.dev: afb69a48a2b1a2f49f3df0ea94d5adaf8cbe0a60
    deu.judgements.tst: 1038385e0f284feeb3806da5be4eb2c729ae06d3
    nld.train: 090956421b57a1b8378c5fef56ce21a7bb785a21
    nld.dev: 7b470c1f9684a785b96d90b434d334e65f573861
    nld.judgements.dev: 880225bbb46e7ebe4580d2b2563743c48bc0b2f9
    nld.judgements.tst: f8aa03806342bb34286718d52b3e95f84f9526ce

languages: [eng, deu, nld]

# Here `mgl` has the settings of the task's winner (Wilson and Li 2021), which differ by language.
# `mgl_default` has wugflow's own, the same for every language.
variants:
  mgl_default: {model: mgl}

inputs:
  eng:
    # The lexicon marks dark and syllabic consonants; the wugs do not.
    same_segments: {lˠ: l, l̩ˠ: l, m̩: m, n̩: n, ŋ̍: ŋ}
    settings:
      mgl: {repair: none, impugnment: null, syncretism: 0.99}
  deu:
    # Three test wugs have vowels that the lexicon lacks. They stay as written.
    same_segments: {e: e, o: o}
    settings:
      mgl: {repair: none, impugnment: null, circumfixes: strip}
  nld:
    settings:
      mgl: {repair: none, impugnment: null, smoothing: 10}
