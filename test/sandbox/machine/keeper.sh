#!/bin/sh
# keeper.sh NAME RANGE
#
# Holds one sandbox slot, prints its work folder, and removes all of the slot's traces when its input closes.
# It first removes those of an earlier holder that died without doing so. Exits with 75 if the slot is taken.
name=$1
range=$2
record=/run/$name.lock

# The owner may be dead by the time there is something to tell it.
trap '' PIPE

remove_cgroups() {
  for group in /sys/fs/cgroup/"$name" /sys/fs/cgroup/*/"$name"; do
    [ ! -d "$group" ] || find "$group" -depth -type d -exec rmdir {} + || return 1
  done
}

remove_traces() {
  folder=$(cat "$record")
  # Every process of a node holds a shared lock on the folder.
  [ ! -d "$folder" ] || flock --timeout 30 "$folder" true
  ip link delete "$name" 2>/dev/null
  ip route delete unreachable "$range" 2>/dev/null
  # A cgroup stays busy for a moment after its last process was killed.
  for _ in $(seq 100); do
    remove_cgroups 2>/dev/null && break
    sleep 0.2
  done
  [ ! -d "$folder" ] || rm -rf --one-file-system "$folder" || return 1
  remove_cgroups
}

exec 9>>"$record"
flock --nonblock 9 || exit 75
# The last holder may have removed the record between our opening and locking it.
[ "$record" -ef /proc/self/fd/9 ] || exit 75

[ ! -s "$record" ] || remove_traces || exit 1
mktemp -d -t "$name.XXXXXX" >"$record" || exit 1
cat "$record"
cat >/dev/null
remove_traces && rm "$record"
