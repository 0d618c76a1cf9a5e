#!/usr/bin/env bash
# compare and estimate, and the report in a browser.
source "$(dirname "$0")/common.sh"

name='=<img src=x onerror=alert(1)>&.csv'
printf 'from,to\n</script><b>,b\nb,c\nc,d\n' >"$name"
cat >study.yaml <<TEXT
repeats: 2
sweep:
  program: [wcc, lcc]
  program.mode: [block, vertex]
  partition.method: [metis, hash]
  workers: [1, $(($(nproc) + 1))]
TEXT
blockgraph generate road --scale 9 -o road.txt 2>log
blockgraph compare study.yaml "$name" road.txt --undirected -o out >table 2>log || fail "$(<log)"
[[ $(<log) == *'workers outnumber'* && $(<log) == *'failed     8 cells'* ]] || fail "$(<log)"
[[ $(grep -c ',ok,' out/runs.csv) == $(((24 + 4) * 2)) ]] || fail "$(<out/runs.csv)"
grep -q "^'=<img" out/rounds.csv
[[ $(wc -l <table) == 37 && $(wc -l <out/table.md) == 38 ]] || fail "$(<table)"
expect 0 '24 cells finished earlier' blockgraph compare study.yaml "$name" road.txt --undirected -o out

# The page is given one more script, which saves every figure and counts what came of it.
cp out/report.html page.html
cat >>page.html <<'TEXT'
<script>
const saved = [];
HTMLAnchorElement.prototype.click = function() { saved.push(decodeURIComponent(this.href)); };
for (const button of document.querySelectorAll('button')) button.click();
const svgs = saved.filter(url => url.startsWith('data:image/svg') && url.includes('<path'));
const pngs = saved.filter(url => url.startsWith('data:image/png') && url.length > 5000);
document.title = `${svgs.length} SVG, ${pngs.length} PNG, ${document.images.length} images`;
</script>
TEXT
as_root=()
((EUID != 0)) || as_root=(--no-sandbox)
timeout 100 chromium --headless "${as_root[@]}" --disable-gpu --disable-background-networking \
  --user-data-dir="$folder/browser" --enable-logging=stderr --dump-dom "file://$PWD/page.html" >dom 2>log
grep CONSOLE log && fail 'the page logged an error'
grep -q '<title>12 SVG, 12 PNG, 0 images' dom || fail "$(grep '<title>' dom)"
grep -qF '<td>=&lt;img src=x onerror=alert(1)&gt;&amp;.csv</td>' dom

mkdir kept
printf '1,2\n' >kept/runs.csv
expect 2 'which it would replace' blockgraph compare study.yaml kept/runs.csv -o kept
expect 4 'every cell failed' blockgraph compare study.yaml missing.txt -o none
expect 2 'blockgraph compare' blockgraph run study.yaml

for study in "$root"/configs/studies/*.yaml; do
  blockgraph compare "$study" road.txt --repeats 1 -o configs >log 2>&1 || fail "$(<log)"
  grep ',failed,' configs/runs.csv | grep -v ,vertex,hdrf, && fail "$study"
done

blockgraph generate road --scale 15 -o larger.txt 2>log
blockgraph estimate bfs larger.txt --source 1 --project 4 --bandwidth 1 >predicted
for text in 'up to 25.0% of the graph' '^dominant ' '^hash ' 'not a measurement.* 1 Gbit/s'; do
  grep -q "$text" predicted || fail "no $text in: $(<predicted)"
done
expect 2 'Add --project' blockgraph estimate wcc road.txt --latency 5
expect 3 nowhere blockgraph estimate bfs larger.txt --source nowhere
