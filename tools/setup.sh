# shellcheck shell=bash
# The set-up that ./run, ./check and .ci/run share. It changes no folder and writes nothing to standard output.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# install_packages GROUP...: installs the packages of those groups that are missing.
install_packages() {
  # On other systems, CMake names whatever is missing.
  command -v dpkg-query >/dev/null || return 0
  local group package installed wanted=() missing=() as_root=()
  while read -r group package; do
    if [[ " $* " == *" $group "* ]]; then wanted+=("$package"); fi
  done <"$root/tools/packages.txt"
  installed=$(dpkg-query --show --showformat='${db:Status-Status}:${Package} ' "${wanted[@]}" 2>/dev/null || true)
  for package in "${wanted[@]}"; do
    [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "There is no sudo: install these as root, then try again."; return 1; }
    as_root=(sudo)
  fi
  # One unreachable source should not stop packages that come from another.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
} >&2 </dev/null

# configure FOLDER [-DNAME=VALUE...]: runs CMake, unless the folder is configured with these values already.
configure() {
  local folder=$root/$1 option stale=false
  shift
  # A cache that came with a moved or copied checkout would build the old one.
  if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt" || [[ ! -f $folder/build.ninja ]]; then
    cmake --fresh -S "$root" -B "$folder" -G Ninja --log-level=WARNING "$@"
    return
  fi
  for option; do
    grep -qxF -e "$option" <(sed -E 's/^([^:]*):[A-Z]*=/-D\1=/' "$folder/CMakeCache.txt") || stale=true
  done
  if $stale; then cmake -S "$root" -B "$folder" --log-level=WARNING "$@"; fi
} >&2 </dev/null

# build FOLDER TARGET [-DNAME=VALUE...]: is silent when there is nothing to do.
build() {
  local folder=$1 target=$2
  shift 2
  mkdir -p "$root/$folder"
  (
    # Runs that start together take turns to build.
    flock 9
    configure "$folder" "$@"
    ninja -C "$root/$folder" -j "$(nproc)" "$target" |
      sed -uE '/^ninja: (Entering directory|no work to do)|Re-checking globbed directories/d'
  ) 9>"$root/$folder/.lock"
} >&2 </dev/null

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
  ctest --test-dir "$root/$1" --output-on-failure --no-tests=error --timeout 600 -j "$(nproc)" "${@:2}"
}
