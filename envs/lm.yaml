# The language model's jobs. Conda takes a CUDA build where it finds a GPU, or CONDA_OVERRIDE_CUDA is set.
channels: [conda-forge]
dependencies:
  - python >=3.11
  - huggingface_hub >=1.0
  - numpy >=2.2
  - openpyxl >=3.1
  - pandas >=3.0
  - pyarrow >=20
  - pydantic >=2.11
  - pytorch >=2.9
  - pyyaml >=6
  - rapidfuzz >=3.12
  - regex >=2024.11
  - safetensors >=0.5
  - transformers >=5
  - webencodings >=0.5
