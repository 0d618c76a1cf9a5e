#!/usr/bin/env bash
# `query` and `serve`, as their users meet them: through flags, curl and a browser.
source "$(dirname "$0")/common.sh"
unset BLOCKGRAPH_TOKEN
export no_proxy='*'
trap 'jobs -p | xargs -r kill 2>/dev/null; wait; rm -rf "$folder"' EXIT

# eventually COMMAND...: tries for up to 30 seconds.
eventually() {
  for _ in {1..600}; do
    if "$@"; then return; fi
    sleep 0.05
  done
  fail "never true: $*"
}

serve() {
  : >log
  blockgraph serve "$@" --port 0 2>log &
  server=$!
  eventually grep -q '^listening' log
  url=$(awk '/^listening/ { print $2 }' log)
}

stop() {
  kill "$server"
  wait "$server" || fail "the service ended with $?: $(<log)"
}

# http CODE TEXT PATH [CURL OPTIONS...]
http() {
  local reply
  reply=$(curl -sS --max-time 30 -w ' %{http_code}' "${@:4}" "$url$3") || fail "curl $*"
  [[ $reply == *"$2"*" $1" ]] || fail "$* gave: ${reply:0:500}"
}

unanswered() { [[ $(curl -sS --max-time 30 "$url/metrics" | awk '/^blockgraph_unanswered/ { print $2 }') -gt 0 ]]; }
batch() { yes "$2" | head -n "$1" | paste -sd, | sed 's/.*/[&]/' || true; }

printf '# directed\nfrom,to,weight\na,b,2\nb,<i>c</i>,3\na,<i>c</i>,9\n' >towns.csv
expect 0 $'a\t<i>c</i>\t5\ta b <i>c</i>' blockgraph query path towns.csv --from a --to '<i>c</i>' --paths
expect 0 $'b\ta\tfalse' blockgraph query reach towns.csv --from b --to a --report report.json
grep -q '"vertices_touched"' report.json || fail "$(<report.json)"
mv report.json first.json
sed -n '/"config"/,/^  }/p' first.json | sed '1s/.*/{/; $s/.*/}/' >again.json
expect 0 $'b\ta\tfalse' blockgraph query again.json
expect 3 "'z' is not a vertex" blockgraph query hops towns.csv --from a --to z
expect 2 'give either one query' blockgraph query hops towns.csv --from a
expect 2 "Did you mean 'path'" blockgraph query paht towns.csv --from a --to b
expect 3 '1 of 2 queries could not be answered' blockgraph query hops towns.csv --queries - <<<$'a b\na z'
blockgraph generate road --scale 10 -o road.txt 2>/dev/null
seq 900 | awk '{ print $1, $1 * 37 % 900 }' >pairs.txt
for way in 'path boundary' 'hops hub2' 'reach labels'; do
  job=(blockgraph query "${way% *}" road.txt --method "${way#* }" --queries pairs.txt --verify -o out.tsv
    --blocks 7 --workers 1 --transport tcp --size 2 --rendezvous "meet-${way% *}")
  "${job[@]}" --rank 1 &
  expect 0 'verified' "${job[@]}" --rank 0
  wait $!
done

expect 2 'needs a token' blockgraph serve hops towns.csv --host 0.0.0.0 --port 0

serve path towns.csv --paths --transport processes --blocks 2 --workers 2
http 200 '{"status":"ok","rows":[{"from":"a","to":"b","distance":2,"path":["a","b"]}]}' '/query?from=a&to=b'
http 200 '"unreachable"' /query -d '{"from": "b", "to": "a"}'
http 404 '"unknown_vertex"' /query -d '{"from": 7, "to": "a"}'
http 404 "'x=a?b' is not a vertex" '/query?from=x=a?b&to=b'
http 400 'not valid HTTP' /query -d '{}' -H 'Content-Length: two'
http 400 'not valid HTTP' /query -d '{}' -H 'Transfer-Encoding: gzip'
http 400 'not JSON' /query -d '{"from": '
http 400 'needs to' '/query?from=a'
http 400 "Did you mean 'from'" '/query?form=a&to=b'
http 200 $'found null"},\n{"status":"ok"' /query -d '[null, {"from": "a", "to": "b"}]'
batch 5000 '{"from":"a","to":"b"}' >batch.json
http 200 '"distance":2' /query -d @batch.json
head -c 3000000 /dev/zero | tr '\0' ' ' >large.json
http 413 'at most 1 MiB' /query --data-binary @large.json
http 413 'at most 1 MiB' /query --data-binary @large.json -H 'Transfer-Encoding: chunked'
http 431 'at most 32 KiB' /health -H "X-Long: $(head -c 40000 /dev/zero | tr '\0' x)"
http 403 'only to localhost' /health -H 'Host: elsewhere.example'
http 403 'may not use' /query -H 'Origin: http://elsewhere.example' -d '{}'
http 405 'use GET' /query -X DELETE
http 404 '"not_found"' /nothing
http 200 '"ok"' /health -H 'Host: localhost:80'
http 200 '"kind":"path"' /info
http 200 'blockgraph_queries_total{status="ok"} 5002' /metrics
expect 4 'cannot listen' blockgraph serve hops towns.csv --port "${url##*:}"

# The page, through WebDriver: type two vertices, press the button, and read the table.
: >driver.log
chromedriver --port=0 >driver.log 2>&1 &
eventually grep -q 'successfully on port' driver.log
driver=http://127.0.0.1:$(sed -n 's/.*successfully on port \([0-9]*\).*/\1/p' driver.log)/session
drive() { curl -sS --fail-with-body --max-time 120 "$driver$1" ${2:+-d "$2"}; }
element() { drive /element "{\"using\": \"css selector\", \"value\": \"$1\"}" | cut -d '"' -f 6; }
options='"--headless", "--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"'
((EUID != 0)) || options+=', "--no-sandbox"'
driver+=/$(drive '' "{\"capabilities\": {\"alwaysMatch\": {\"timeouts\": {\"implicit\": 30000},
  \"goog:chromeOptions\": {\"args\": [$options]}}}}" | sed 's/.*"sessionId":"\([^"]*\)".*/\1/')
drive /url "{\"url\": \"$url/\"}" >/dev/null
drive "/element/$(element '[name=from]')/value" '{"text": "a"}' >/dev/null
drive "/element/$(element '[name=to]')/value" '{"text": "<i>c</i>"}' >/dev/null
drive "/element/$(element button)/click" '{}' >/dev/null
shown=$(drive "/element/$(element table)/text")
curl -sS --max-time 60 -X DELETE "$driver" >/dev/null
[[ ${shown//\\u003C/<} == *'5 a b <i>c</i>'* ]] || fail "the page shows: $shown"

kill -KILL "$(pgrep -n -P "$server")"
wait "$server" && fail 'the service outlived a worker'
grep -q 'was killed by signal 9' log || fail "$(<log)"

serve "$root/configs/xml.yaml"
http 200 '"element":"/library/shelf[2]/book[1]"' '/query?keywords=flour+2011'
stop
serve "$root/configs/keyword.yaml"
http 200 '"match_hops":[1,2]' /query -d '{"keywords": "okafor flour"}'
http 200 "'nobody' matches nothing" /query -d '{"keywords": "nobody"}'
stop
serve "$root/configs/terrain.yaml" --paths
http 200 LineString '/query?from=500040,4100360&to=500760,4100200'
http 404 'outside the grid' '/query?from=1,2&to=500760,4100200'
stop

echo 0123456789abcdef >token
chmod 644 token
expect 2 'other users can read' timeout 30 blockgraph serve hops towns.csv --token-file token --port 0
chmod 600 token
serve hops towns.csv --token-file token
http 401 'Bearer TOKEN' /info
http 401 'Bearer TOKEN' /info -H 'Authorization: Bearer 0123456789abcdeg'
http 200 '"ok"' /health
http 200 '"distance":1' '/query?from=a&to=b' -H "Authorization: Bearer $(<token)"
http 200 '<form' / -u "blockgraph:$(<token)"
stop

serve hops towns.csv --connections 1
exec 3<>"/dev/tcp/127.0.0.1/${url##*:}"
http 503 '"overloaded"' /info
http 200 '"ok"' /health
exec 3>&-
stop

# Each of these takes two rounds for each of 2,000 levels, and only one runs at a time.
seq 2000 | awk '{ print $1, $1 + 1 }' >chain.txt
slow=(hops chain.txt --undirected --method bfs --capacity 1 --workers 1)
batch 2000 '{"from":1,"to":2001}' >batch.json
serve "${slow[@]}" --timeout 0.0001
http 504 '"timed_out"' '/query?from=1&to=2001'
stop
serve "${slow[@]}" --timeout 100 --queue 2000
curl -sS --max-time 100 -d @batch.json "$url/query" >answers.json &
client=$!
eventually unanswered
http 429 '"overloaded"' /query -d @batch.json
stop
wait "$client"
[[ $(grep -c '"distance":2000' answers.json) == 2000 ]] || fail 'SIGTERM lost queries that were in flight'
