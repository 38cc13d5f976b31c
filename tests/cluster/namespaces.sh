#!/bin/sh
# ranks.c on three ranks over TCP, each in a network namespace, joined by a bridge. Run it as root in the
# build folder, with Open MPI. It starts in namespaces of its own, so the machine's network is untouched.
set -eu
if [ $# = 0 ]; then
    exec unshare --net --mount "$0" inside
fi
mount -t tmpfs none /run
ip link set lo up
ip link add bridge0 type bridge
ip address add 10.77.0.100/24 dev bridge0
ip link set bridge0 up
for rank in 0 1 2; do
    ip netns add "rank$rank"
    ip link add "port$rank" type veth peer name eth0 netns "rank$rank"
    ip link set "port$rank" master bridge0 up
    ip -n "rank$rank" address add "10.77.0.$((rank + 1))/24" dev eth0
    ip -n "rank$rank" link set eth0 up
    ip -n "rank$rank" link set lo up
done

# The ranks reach mpirun over the bridge too.
export PMIX_MCA_ptl_tcp_if_include=bridge0 PMIX_MCA_ptl_tcp_remote_connections=1 CK_FORK=no
# shellcheck disable=SC2016
"$(dirname "$0")/launch.sh" 3 --mca btl self,tcp \
    sh -c 'exec ip netns exec "rank$OMPI_COMM_WORLD_RANK" tests/cluster/ranks' </dev/null

# Each has been sent a good deal through its port.
for rank in 0 1 2; do
    bytes=$(ip -s link show "port$rank" | awk '/TX:/ { getline; print $1 }')
    echo "rank $rank received $bytes bytes"
    [ "$bytes" -gt 100000 ]
done
