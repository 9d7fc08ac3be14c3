#!/bin/sh
# Prints each kernel's registers and spills from the compiler's report. Fails unless KERNEL is there
# for every architecture with at most 128 registers, and with no-spills, uses no local memory.
# Usage: resources.sh REPORT KERNEL may-spill|no-spills ARCHITECTURE...
set -eu
report=$1 kernel=$2 spills=$3
shift 3
[ $# -gt 0 ]
table=$(tr -d "'" <"$report" | awk '
    /Compiling entry function/ { kernel = $(NF - 2); chip = $NF }
    /bytes stack frame/ { stack = $1; stores = $5; loads = $9 }
    /Used [0-9]+ registers/ {
        printf "%-6s %-22s %9d %6d %12d %11d\n", chip, kernel, $5, stack, stores, loads
    }' | sort)
printf '%-6s %-22s %9s %6s %12s %11s\n' chip kernel registers stack 'spill stores' 'spill loads'
echo "$table"
for chip; do
    echo "$table" | awk -v chip="$chip" -v kernel="$kernel" -v spills="$spills" '
        $1 == chip && $2 == kernel && $3 <= 128 && (spills == "may-spill" || $4 + $5 + $6 == 0) {
            found = 1
        }
        END { exit !found }'
done
