"""Importing this makes the `wugflow` that belongs to this workflow importable.

It then needs no installing in a conda environment or on a cluster node. Only the package is
loaded, not the folder round it, which may be another environment's site-packages.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

root = Path(__file__).resolve().parents[2]
package = root / "src" / "wugflow" if (root / "src").is_dir() else root.parent

if "wugflow" not in sys.modules:
    spec = spec_from_file_location("wugflow", package / "__init__.py")
    sys.modules["wugflow"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["wugflow"])
