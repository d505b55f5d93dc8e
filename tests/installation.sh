#!/usr/bin/env bash
# Builds the wheel, installs it in a clean environment and runs a starter study outside the checkout.
# An argument such as git+file:///path/to/wugflow is installed in place of the wheel.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/études de cas"
cd "$scratch/études de cas"

python3 -m venv "$scratch/env"
export PATH=$scratch/env/bin:$PATH
if [ $# = 0 ]; then
    pip wheel --quiet --no-deps --wheel-dir "$scratch" "$root"
    set -- "$scratch"/wugflow-*.whl
fi
# Users need no compiler.
CC=false CXX=false pip install --quiet --no-compile --constraint "$root/requirements.txt" "$1"

wugflow init "my study"
wugflow run --data "my study/data" --results "my results" --cores 2 --quiet all \
    --config 'languages=[eng]' 'models=[m2,mgl]' 'm2={seeds: 1}'
grep -q "simulated ratings" "my results/report.html"
wugflow inflect --results "my results" --tag "V;PST" "s p l ɪ ŋ" | grep "s p l ʌ ŋ" >/dev/null
wugflow run --dry-run | grep "results/example/report.html" >/dev/null
echo "The installed package works."
