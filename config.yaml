# Every setting, with its default. Change them with `--config` or in a study file given to
# `--configfile`; docs/workflow.md has examples. As it stands, this runs the bundled example.

# The folder of input files. null: the example, or what the study downloads.
data: null
# The output folder. null: results/ followed by the name of the data folder.
results: null
# null: every language in `data` or under `inputs`.
languages: null
# null: m1, m2, m3, m4, mgl, gcm, maxent, speaker and every variant.
models: null
seed: 0
# The share of lexemes on which accuracy is measured, where a language has no file for dataset (b).
# A second copy of each model learns without them.
holdout: 0.05
# How much a lexeme weighs, given counts. types: all the same. log_tokens or tokens: by frequency.
weighting: types
# Models do not see forms with a lower count. A language or a variant can set these two for itself.
min_count: 0
# Whether the LSTMs ask a cluster for a GPU.
gpu: false
# Where they compute: cpu, cuda, or auto for a GPU if torch can use one.
device: auto
# Whether the terminal shows Snakemake's account of every job, and the jobs' logs.
verbose: false

# A set of settings from `presets`, laid between these defaults and yours.
preset: null
presets:
  # The sizes of the paper's authors.
  authors:
    m1: &authors
      {units: 200, embedding: 64, label_smoothing: 0, learning_rate: 0.001, batch_size: 32,
       min_batches: 1, epochs: 40, checkpoints: last, seeds: 1}
    m2: *authors
    m3: *authors

# Each language's files and columns, where they are not the four-file folder (docs/inputs.md).
inputs: {}
# Models under your own names, as in {m2_tested: {model: m2, cells: tested}}, and your own models,
# as in {knn: {model: "my_models.py:KNN", k: 5}}.
variants: {}
# Settings to choose on the responses, by cross-validation, as in {mgl: {confidence: [0.55, 0.9]}}.
# That adds the model `mgl.tuned` (docs/comparisons.md).
tune: {}
# Other people's score files, as in {winner: {dev: "{language}.winner.tsv"}}.
systems: {}
# A published study's files: {url: ..., files: {name: git blob id}}.
download: null
# A folder of published experiments, each a language of the study. `collection` is wugflow's own.
experiments: null
# Where their files come from: this address, then OWNER/REPOSITORY/COMMIT/PATH.
mirror: https://raw.githubusercontent.com

patterns:
  # A column keeps a word pattern that matches more than this share of its words.
  coverage: 0.01
  # The most variables in a FAP. Use 2 for infixes and 3 for roots and templates.
  variables: 1

# Accuracy on the real words of dataset (b).
accuracy:
  # How many to try, at most; 0 turns it off.
  items: 300
  # tested: in the cells of the wugs, if there are wugs. all: in any cell. Or a list of tags.
  cells: tested

evaluation:
  # Whether to fit mixed models of the single responses, and test which model adds to which.
  mixed_models: true
  # For the ceiling of medians: how often, at most, the participants are split into halves.
  resamples: 2000
  # The name of an extra table, of correlations by measure and class, like the paper's Table 3.
  class_table: null
  # For `tune`: the number of folds of lemmas, and the statistic that chooses. null: the verdict's
  # first. Or r_within or pearson.
  folds: 5
  tune_by: null

# Lemma and tag -> second half of the FAP.
m2:
  # The width of a segment's embedding.
  embedding: 32
  # LSTM units in each direction of the encoder. The decoder has twice as many.
  units: 64
  dropout: 0.2
  # The share of each target's probability that training spreads over all symbols. People are
  # less sure of a pattern than a network becomes without it.
  label_smoothing: 0.1
  # Of Adam.
  learning_rate: 0.002
  batch_size: 128
  # A small lexicon gets smaller batches, so that an epoch has about this many updates.
  min_batches: 200
  epochs: 4
  # The epochs whose probabilities are averaged. later: all but the first quarter. last: the last
  # alone. best: the one with the lowest loss on dataset (b). Or a list of epochs.
  checkpoints: later
  # How many networks to train, each from its own seed, and average.
  seeds: 5
  # Scores repeat exactly for a given number of threads.
  threads: 1
  # Learn from all cells, or from the tested ones alone.
  cells: all

# Lemma, tag, BAP and FAP -> form. The settings mean what they do for m2.
m1: {embedding: 32, units: 64, dropout: 0.2, label_smoothing: 0, learning_rate: 0.003,
     batch_size: 128, min_batches: 100, epochs: 4, checkpoints: last, seeds: 1, threads: 1, cells: all}

# Form -> is it in the tested cell? The settings mean what they do for m2.
m3: {embedding: 32, units: 64, dropout: 0.2, label_smoothing: 0, learning_rate: 0.001,
     batch_size: 128, min_batches: 100, epochs: 4, checkpoints: last, seeds: 1, threads: 1}

# A pretrained language model. It runs only if listed in `models`, and needs `transformers`.
lm:
  # On Hugging Face, or a folder.
  name: HuggingFaceTB/SmolLM2-135M-Instruct
  # A branch, tag or commit.
  revision: main
  # A sentence with {lemma} and then {form} in it. Each language can have its own `carrier`.
  carrier: null
  batch_size: 32
  threads: 1

# The type frequency of the BAP in the cell. It has no settings.
m4: {}

# Albright and Hayes's Minimal Generalization Learner.
mgl:
  # A rule scores the lower limit of hits / scope at this level of confidence.
  confidence: 0.55
  # A number here makes it score hits / (scope + smoothing) instead.
  smoothing: null
  # How an affix that would make an unattested sequence is repaired: none, assimilation (-d to -t
  # after k), or epenthesis (that, and -d to -əd after t).
  repair: assimilation
  # A rule scores at most the upper limit, at this level, of what it gets right outside a more
  # specific rule. null turns that off.
  impugnment: 0.95
  # learn: find the first half of a circumfix behind particles too, and weigh how well it fits.
  # strip: remove it at the start of a word and ignore it, as the task's winner does.
  circumfixes: learn
  # Whether maz -> mumaz has the prefix mu-. If not, it has the infix -um-, as for Albright and Hayes.
  whole_prefixes: true
  # Also learn from cells that have the same form for at least this share of lemmas, such as 0.99.
  syncretism: null
  <<: &circumfixes
    # A word-initial change is half of a circumfix if this share of a cell has it with a later one.
    prefix_share: 0.05
    # How many of a lemma's first segments are compared, to tell whether and where it takes that.
    prefix_context: 7
    # What a real lemma then counts for, per segment of difference in length.
    prefix_decay: 0.3
    # The chance that what precedes a known stem is a particle, before any other evidence.
    new_particle: 0.1

# The Generalized Context Model, which the paper calls NOS.
gcm:
  # Two lemmas at edit distance d have similarity exp(-d / sensitivity).
  sensitivity: 0.4
  # The cost of inserting or deleting a segment. A substitution costs at most 1.
  indel: 0.6
  # As for mgl. Of the settings for circumfixes, only `prefix_share` matters here.
  syncretism: null
  <<: *circumfixes

# A maximum entropy grammar with induced constraints.
maxent: &maxent
  # Of the Gaussian prior on the weights. A smaller one keeps a change nearer to its overall rate.
  variance: 0.2
  # A form scores this power of its probability. People's choices tend to fit one under 1.
  power: 1
  # The share of that variance for constraints on an edge of the word where nothing changes.
  far_edge: 0.05
  # Words derived from one base share a vote. A prefix is what comes before this many bases.
  # null gives each word a vote.
  family_bases: 8
  # How many of the cell's commonest changes compete.
  rivals: 200
  # In a cell with more words than this, only a sample of the commonest changes' words is studied.
  # null studies all.
  vocabulary: 25000
  # As for mgl.
  syncretism: 0.99
  <<: *circumfixes

# Our model of speakers' judgements.
speaker:
  # The weights of its four parts.
  constraints: 0.3
  analogy: 0.2
  shape: 0.3
  phonotactics: 0.2
  # People are less sure than the lexicon allows, so the first three parts take this power of it.
  power: 0.5
  # Two words at distance d have similarity exp(-d / sensitivity) for analogy, and this for shape.
  sensitivity: 0.9
  shape_sensitivity: 0.3
  # As for gcm.
  indel: 0.6
  # The weight of the distance between two words' vowels, which is added to that of the whole words.
  vowels: 1
  # The power to which the overlap of two segments' contexts is raised to give their similarity.
  sharpness: 4
  # A word weighs the number of words with its change, to the power -rarity.
  rarity: 0.3
  # It also has the other settings of maxent, with the same defaults.
  <<: *maxent
