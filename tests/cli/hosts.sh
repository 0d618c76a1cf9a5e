#!/usr/bin/env bash
# hosts.sh BUILD [GRAPH]: four hosts in network namespaces, with delay and with a cut link.
# It needs root, iproute2, iputils-ping, vde-switch and vde-wirefilter, so it is run by hand.
graph=$(realpath "${2:-.}")
source "$(dirname "$0")/common.sh"
# shellcheck source=ranks.sh
source "$root/tests/cli/ranks.sh"
net=blockgraph-$$
relays=()
clean_up() {
  kill -KILL "${pids[@]}" "${relays[@]}" 2>/dev/null || true
  for name in "$net"-{0,1,2,3,switch}; do ip netns delete "$name"; done
  rm -rf "$folder"
}
trap clean_up EXIT

ip netns add "$net-switch"
ip -n "$net-switch" link add name hub up type bridge
for host in 0 1 2 3; do
  ip netns add "$net-$host"
  ip -n "$net-switch" link add name "port$host" up master hub type veth peer eth0 netns "$net-$host"
  ip -n "$net-$host" address add "192.0.2.$((host + 1))/24" dev eth0
  for device in lo eth0; do ip -n "$net-$host" link set $device up; done
done

start_hosts() {
  pids=()
  for host in 0 1 2 3; do
    ip netns exec "$net-$host" blockgraph run "$@" --transport tcp --rank $host --size 4 --workers 1 \
      --rendezvous meet 2>log.$host &
    pids+=($!)
  done
}

[[ -f $graph ]] || { graph=road.txt && blockgraph generate road --scale 16 -o $graph; }
blockgraph run wcc "$graph" -o right.tsv
run_both_modes() {
  for manner in '--mode block' '--mode vertex --partitioner hash'; do
    read -ra flags <<<"$manner"
    start_hosts wcc "$graph" "${flags[@]}" -o out.tsv
    expect_ranks 0 '' 0 1 2 3
    cmp out.tsv right.tsv
    echo "$1, $manner:" && grep -E '^(run|time)' log.0
  done
}
run_both_modes 'no delay'

start_hosts pagerank "$graph" --iterations 1000000000 --checkpoint saved --checkpoint-every 20
await has_checkpoint
ip -n "$net-switch" link set port2 down
SECONDS=0
expect_ranks 4 'rank 2 (process' 0 1 3
expect_ranks 4 'heard nothing' 2
echo "a cut link was named after $SECONDS s: $(<log.0)"
ip -n "$net-switch" link set port2 up

# Each host's link to the switch takes 2.5 ms, each way. Not every kernel has netem, so a relay
# between two tap devices holds the packets.
mkfifo silence
for host in 0 1 2 3; do
  for tap in near far; do ip -n "$net-switch" tuntap add "$tap$host" mode tap; done
  ip -n "$net-switch" link add name "edge$host" up type bridge
  for device in port near; do ip -n "$net-switch" link set "$device$host" up master "edge$host"; done
  ip -n "$net-switch" link set "far$host" up master hub
  ip netns exec "$net-switch" vde_switch --hub --tap "near$host" --sock "$PWD/relay$host" <>silence >/dev/null 2>&1 &
  relays+=($!)
  await test -S "relay$host/ctl"
  ip netns exec "$net-switch" wirefilter -v "$PWD/relay$host:tap://far$host" -d 2.5 <>silence >/dev/null 2>&1 &
  relays+=($!)
done
ip netns exec "$net-0" ping -qc 10 -i 0.2 192.0.2.2 | tail -n 1
run_both_modes '5 ms of delay'
