# shellcheck shell=bash
# Installs missing Debian packages. Arguments are THING=PACKAGE, where THING is a command, a
# pkg-config module ending in .pc, or the path of a file.

installed_something=

is_present() {
    case "$1" in
    *.pc) pkg-config --exists "${1%.pc}" 2>/dev/null ;;
    /*) [ -e "$1" ] ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

# Fails if something is missing and cannot be installed.
need() {
    local pair missing=() as_root=()
    for pair in "$@"; do
        is_present "${pair%%=*}" || missing+=("${pair#*=}")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [[ " ${missing[*]} " != *" gcc "* ]] || missing+=(libc6-dev)
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    echo "dev: installing ${missing[*]}"
    as_root+=(flock "${BASH_SOURCE[0]}") # Another script may be installing too.
    if ! command -v apt-get >/dev/null || ! "${as_root[@]}" apt-get update -qq ||
        ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; then
        echo "dev: please install what Debian calls ${missing[*]}, then try again" >&2
        return 1
    fi
    # shellcheck disable=SC2034 # Read by the scripts that source this one.
    installed_something=yes
}

# For what is nice to have.
want() {
    need "$@" || echo "dev: going on without it"
}
