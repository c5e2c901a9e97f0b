#!/usr/bin/env bash
# usage: consume.sh (install BUILD | fetch CHECKOUT) LANGUAGE SOURCE [CMAKE-OPTIONS...]
#
# Builds a user's project outside the checkout, in a path with a space, and
# prints the assembly of SOURCE, or of its device code if it has any.
set -euo pipefail

method=$1 origin=$2 language=$3 source=$4
shift 4
scratch=$(mktemp -d --suffix=' user')
trap 'rm -rf "$scratch"' EXIT
cp -r "$(dirname "$0")/consumer" "$scratch"
cd "$scratch"

if [[ $method == install ]]; then
  cmake --install "$origin" --prefix "$PWD/installed" >&2
  mv installed moved
  location=-DCMAKE_PREFIX_PATH=$PWD/moved
else
  git init -q -b main repository
  cp -r "$origin"/{CMakeLists.txt,cmake,include,lib,tools} repository
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@localhost commit -qm test
  location=-DGIT_URL=file://$PWD/repository
fi

[[ $language == C ]] && compiler=clang || compiler=clang++
cmake -S consumer -B build "$location" -DLANGUAGE="$language" -DSOURCE="$source" \
  -DCMAKE_"$language"_COMPILER="$(command -v "$compiler")" "$@" >&2
cmake --build build --target consumer --parallel 2 >&2
find build/CMakeFiles/consumer.dir -name '*.s' ! -name '*-host-*' -exec cat {} +
