#!/bin/sh
# init.sh NAME CLUSTER_POD_RANGE FOLDER KUBERNETES STORE DEBIAN
#
# PID 1 of a node. Each line of its input is a daemon to keep running.
# When the input closes it exits, and the kernel kills every daemon and pod with it.
set -euf
umask 022
name=$1
pod_range=$2

# /var/lib is about to be covered, and the cache may well be under it.
mount -t tmpfs -o mode=755 run /run
shift 2
for place in node kubernetes store debian; do
  mkdir -p /run/sandbox/$place
  mount --bind "$1" /run/sandbox/$place
  shift
done
cd /run/sandbox/node

mkdir -p logs state/containerd /run/sandbox/pids /run/sandbox/tunables
mount --bind state /var/lib
mount -t tmpfs log /var/log
# Container snapshots are overlays, which cannot live on a work folder that is an overlay itself.
mount -t tmpfs images /var/lib/containerd
mount --make-rshared /

# The kubelet would write these for the whole machine. It is shown the values that it wants instead.
pretend() {
  copy=/run/sandbox/tunables/${1##*/}
  echo "$2" >"$copy"
  mount --bind "$copy" "/proc/sys/$1"
}
pretend kernel/keys/root_maxbytes 25000000
pretend kernel/keys/root_maxkeys 1000000
pretend kernel/panic 10
pretend kernel/panic_on_oops 1
pretend vm/overcommit_memory 1
pretend vm/panic_on_oom 0

echo "$name" >/proc/sys/kernel/hostname
echo 1 >/proc/sys/net/ipv4/ip_forward
# Other clusters have no route to this one's pods.
iptables -t nat -A POSTROUTING -s "$pod_range" ! -d "$pod_range" -j MASQUERADE

keep_running() {
  daemon=${1##*/}
  while :; do
    "$@" &
    echo $! >"/run/sandbox/pids/$daemon"
    wait $! || true
    echo "$daemon" >>logs/exits
    sleep 0.3
  done >>"logs/$daemon.log" 2>&1
}

# Reading happens in a child, so that PID 1 sits in wait and reaps orphans.
exec 3<&0
while read -r command; do
  # shellcheck disable=SC2086
  keep_running $command &
done <&3 &
echo ready
wait $!
