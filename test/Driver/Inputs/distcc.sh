#!/usr/bin/env bash
# usage: distcc.sh BUILD SOURCE CLANG-FLAGS...
#
# Prints what distcc compiles SOURCE to. The server gives up root, so everything
# that it reads is first copied to where any user can.
set -euo pipefail

inputs=$(dirname "$0")
export TMPDIR=/tmp
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/lib"
cp "$1/convergent-unroll.cfg" "$2" "$scratch"
cp "$1"/lib/*.{so,h} "$scratch/lib"
chmod -R a+rX "$scratch"
cd "$scratch"

umask 022
python3 "$inputs/with_distcc.py" "$(command -v clang)" \
  --config="$scratch/convergent-unroll.cfg" "${@:3}" -S "$(basename "$2")" -o output.s
cat output.s
