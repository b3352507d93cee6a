#!/bin/sh
# The support header compiles with no warning under each compiler given, as C89, C99 and C++11,
# for each version of OpenCL, and is empty in a build that has no OpenCL.
set -eu
here=$(dirname "$0")

# The markers are no C89, and a project's header has none.
support=$(mktemp -d)
trap 'rm -r "$support"' EXIT
for header in "$here"/../../rules/support/*.h*; do
    sed 's|^//@.*||' "$header" >"$support/${header##*/}"
done

# compile COMPILER LANGUAGE STANDARD FLAG...
compile() {
    echo "$*"
    program=$1 language=$2 standard=$3
    shift 3
    printf '#include "clmigrate_view.h"\n#include "clmigrate_view.h"\n#include "uses.h"\n' |
        "$program" -x "$language" -std="$standard" -fsyntax-only -Werror -Wall -Wextra -pedantic -Wshadow -Wconversion \
            -Wsign-conversion -Wcast-qual -Wcast-align -Wundef -I"$here" -I"$support" "$@" -
}

# every_warning COMPILER LANGUAGE: but for those that forbid what the OpenCL headers themselves use
every_warning() {
    if "$1" --version | grep -q clang; then
        echo -Weverything -Wno-unused-macros
    else
        { "$1" -Q --help="warnings,$2" && "$1" -Q --help=warnings,common; } | awk '$1 ~ /^-W[a-z0-9+-]*[a-z+]$/ { print $1 }' |
            grep -v -E 'system-headers|error|fatal|-Wabi$|traditional|-Wno-|namespaces|templates|unused-macros'
    fi
}

# strictly COMPILER LANGUAGE FLAG...
strictly() {
    program=$1 language=$2
    shift 2
    # shellcheck disable=SC2046 # one word for each warning
    found=$(echo '#include "clmigrate_view.h"' |
        "$program" -x "$language" -fsyntax-only $(every_warning "$program" "$language") -I"$here" -I"$support" "$@" - 2>&1)
    ! echo "$found" | grep "^$support.*warning" || exit 1
}

for compiler; do
    strictly "$compiler" c -DCL_TARGET_OPENCL_VERSION=300 -include CL/cl.h
    strictly "$compiler" c++ -DCL_HPP_TARGET_OPENCL_VERSION=300 -include CL/opencl.hpp
    compile "$compiler" c c99
    compile "$compiler" c c89 -DCL_TARGET_OPENCL_VERSION=300 -include CL/cl.h
    for version in 110 120 200 300; do
        compile "$compiler" c c99 -Wdeclaration-after-statement -DCL_TARGET_OPENCL_VERSION=$version -include CL/cl.h
    done
    compile "$compiler" c++ c++11 -Wold-style-cast -DCL_TARGET_OPENCL_VERSION=120 -include CL/opencl.h
    compile "$compiler" c++ c++11 -DCL_HPP_TARGET_OPENCL_VERSION=300 -include CL/opencl.hpp
done
