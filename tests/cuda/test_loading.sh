#!/bin/sh
# What a user sees when a piece of the CUDA back end is missing or stale. Each case runs a copy of
# the tool and the library from a folder of its own; an empty file hides the system's library.
# Usage: test_loading.sh TOOL LIBRARY [MODULE OLD_MODULE ALTERED_MODULE DRIVER CUBLAS NVRTC]
set -eu
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
cp "$1" "$home/bgme"
cp "$2" "$home/libbgme.so.1"
cp "$(dirname "$2")/generator/libbgme-generator.so.1" "$home"

# expect OPTIONS PATTERN [PROCESS]
expect() {
    LD_LIBRARY_PATH=$home "$home/bgme" info --options "$1" "${3:-g g > g g}" >"$home/out" 2>&1 || :
    grep -Eq "$2" "$home/out" && return
    echo "With $1, nothing matches '$2' in:"
    cat "$home/out"
    exit 1
}

expect_no_gpu() {
    expect backend=cuda "error: .*$1"
    expect backend=auto 'back.?end.* cpu'
    expect backend=hybrid 'back.?end.* cpu'
}

expect_no_gpu "cannot open the CUDA module.*$home/libbgme-cuda.so"
# The host may change its folder, so a relative path to the library has to be made absolute.
(cd "$home" && LD_LIBRARY_PATH=. ./bgme info --options backend=cuda 'g g > g g' 2>&1) |
    grep -q "$(basename "$home")/./libbgme-cuda.so"
[ $# -gt 2 ] || exit 0

for stale in "$4" "$5"; do
    cp "$stale" "$home/libbgme-cuda.so"
    expect_no_gpu 'not from the same build'
done

cp "$3" "$home/libbgme-cuda.so"
: >"$home/libcuda.so.1"
expect_no_gpu 'cannot open the CUDA driver'

cp "$6" "$home/libcuda.so.1"
: >"$home/$(basename "$8")"
expect 'backend=cuda compile=on' 'error: .*cannot open NVRTC'
expect backend=cuda 'gpu.code.* interpreted'

: >"$home/$(basename "$7")"
expect 'backend=cuda colour_sum=cublas' 'error: .*cannot open cuBLAS'
expect 'backend=cuda gpu_scheme=thread' 'colour.sum.* fused' 'g g > g g g g g g'

cp "$7" "$home"
expect 'backend=cuda gpu_scheme=thread' 'colour.sum.* cublas' 'g g > g g g g g g'
