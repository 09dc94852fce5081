#!/usr/bin/env bash
# dataset, parse and eval on a real one-node Slurm, which runs in a network namespace of its own with only loopback.
set -euo pipefail
if ((EUID != 0)) || ! unshare --net true 2>/dev/null; then
  echo "skipped: a private Slurm needs root and network namespaces"
  exit 77
fi
if ! command -v slurmctld slurmd sbatch munged ip | wc -l | grep -qx 5; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    slurmctld slurmd slurm-client munge iproute2 >/dev/null
fi
[[ ${1:-} == --isolated ]] || exec unshare --net bash "$0" --isolated

cli=$PWD/dist/cli.js
sig2text() { node "$cli" "$@"; }
fail() { echo "FAILED: $*" >&2 && exit 1; }
cluster=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null; wait; rm -rf "$cluster"' EXIT

start_cluster() {
  local host
  host=$(hostname -s)
  ip link set lo up
  # Slurm resolves no address on a machine whose only one is 127.0.0.1.
  ip address add 127.0.0.2/8 dev lo
  chmod 755 "$cluster"
  mkdir "$cluster"/{state,spool}
  export SLURM_CONF=$cluster/slurm.conf
  printf '%s\n' ClusterName=ci "SlurmctldHost=$host(127.0.0.1)" CommunicationParameters=NoCtldInAddrAny,NoInAddrAny \
    SlurmUser=root AuthType=auth/munge "AuthInfo=socket=$cluster/munge.socket" \
    "StateSaveLocation=$cluster/state" "SlurmdSpoolDir=$cluster/spool" \
    "SlurmctldPidFile=$cluster/controller.pid" "SlurmdPidFile=$cluster/node.pid" \
    ProctrackType=proctrack/pgid TaskPlugin=task/none MpiDefault=none MailProg=/bin/true \
    SelectType=select/cons_tres SelectTypeParameters=CR_CPU SchedulerParameters=batch_sched_delay=0,sched_interval=1 \
    SlurmdParameters=config_overrides ReturnToService=2 \
    "NodeName=$host NodeAddr=127.0.0.1 CPUs=4" "PartitionName=main Nodes=ALL Default=YES MaxTime=2" >"$SLURM_CONF"
  mungekey --create --keyfile "$cluster/munge.key"
  munged --foreground --key-file "$cluster/munge.key" --socket "$cluster/munge.socket" \
    --pid-file "$cluster/munge.pid" --seed-file "$cluster/munge.seed" &>"$cluster/munge.log" &
  daemons+=($!)
  for _ in {1..50}; do [[ -S $cluster/munge.socket ]] || sleep 0.1; done
  for daemon in slurmctld slurmd; do
    $daemon -D &>"$cluster/$daemon.log" &
    daemons+=($!)
  done
  for _ in {1..30}; do
    [[ $(timeout 3 sinfo --noheader --format %t 2>/dev/null) == idle ]] && return
    sleep 0.5
  done
  fail "Slurm did not start: $(tail -n 5 "$cluster"/*.log)"
}

# A folder in a shard's place makes the task that owns it fail.
check_dataset() {
  local out='out $(touch expanded) "%j"; touch expanded' kept
  local build=(dataset "my spec's.radar" --count 48)
  sig2text "${build[@]}" -o alone
  sig2text "${build[@]}" -o "$out" --shard 0/8
  mkdir "$out/shard-00004.jsonl"
  ! sig2text "${build[@]}" -o "$out" --slurm 3 --wait 2>failed.txt || fail "a failed task went unnoticed"
  grep -F '1 of 3 tasks did not finish (1)' failed.txt || fail "$(cat failed.txt)"
  grep -F 'shard-00004' slurm-dataset-*/task-1.log || fail "the task's log does not say why"
  grep -qF '"complete": false' "$out/manifest.json" || fail "an unfinished dataset looks whole"
  kept=$(stat --format '%i %y' "$out/shard-00007.npy")
  rmdir "$out/shard-00004.jsonl"
  sig2text "${build[@]}" -o "$out" --slurm 3 --wait --sbatch '-p main --time=1'
  [[ $(stat --format '%i %y' "$out/shard-00007.npy") == "$kept" ]] || fail "a whole shard was made again"
  diff -r alone "$out"
}

check_parse() {
  local files=('a b.sigmf-meta' '$(touch expanded).sigmf-meta' "c'.sigmf-meta")
  for index in 0 1 2; do
    sig2text synth "FM LFM cf 1$index B 5" --snr 10 --pad 10 -o "${files[index]}"
  done
  sig2text parse "${files[@]}" --model none --json >alone.jsonl
  [[ $(wc -l <alone.jsonl) == 3 ]] || fail "parse did not find three pulses"
  sig2text parse "${files[@]}" --model none --json --slurm 4 --wait | diff alone.jsonl -
}

# Times differ from run to run, and every other figure must not.
check_eval() {
  local score=(eval "my spec's.radar" --model none --single --snr 0,10 --count 6 --json)
  local untimed='JSON.stringify(JSON.parse(fs.readFileSync(0)), (key, value) => (/seconds/i.test(key) ? 0 : value), 1)'
  sig2text "${score[@]}" | node -p "$untimed" >alone.json
  sig2text "${score[@]}" --slurm 2 --wait | node -p "$untimed" | diff alone.json -
}

start_cluster
work=$cluster/'work %j `touch expanded`'
mkdir "$work"
cd "$work"
cat >"my spec's.radar" <<'SPEC'
dataset small {
  length 4000  pw 20..30  snr 0..10
  class lfm { FM LFM cf 10..40 B 2..10 }
  class barker { PM Barker cf 10..40 code_length 13 }
}
SPEC
# Most of the time goes on waiting for the scheduler, so the three wait together.
checks=()
for name in ${CHECKS:-dataset parse eval}; do
  "check_$name" &
  checks+=($!)
done
for check in "${checks[@]}"; do wait "$check"; done
[[ -z $(find "$cluster" -name expanded) ]] || fail "a path was run as shell"
