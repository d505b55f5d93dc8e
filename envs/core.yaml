# Every job but the LSTMs'. A test keeps these bounds the same as pyproject.toml's.
channels: [conda-forge]
dependencies:
  - python >=3.11,<3.13
  - jinja2 >=3.1
  - matplotlib-base >=3.10
  - numpy >=2.2
  - openpyxl >=3.1
  - pandas >=3.0
  - pyarrow >=20
  - pydantic >=2.11
  - pyyaml >=6
  - rapidfuzz >=3.12
  - regex >=2024.11
  - requests >=2.32
  - scipy >=1.15
  - webencodings >=0.5
  - xlrd >=2.0
  - pip
  # conda-forge does not have these.
  - pip: [linse>=0.1, soundvectors>=1.0]
