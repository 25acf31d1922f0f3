#!/usr/bin/env bash
# Runs samples/slurm.sh on a real one-node Slurm, requeues one shard and cancels another, and compares the
# result with an unbroken run. Not part of the usual tests.
#
#   tests/shards/slurm.sh build/lcdfx
#
# Needs root, ffmpeg and Debian's slurm-wlm. Slurm lives in network and process namespaces of its own, so it
# has nothing but a private loopback, and nothing outlives the test. Its GPUs are only counted, not real.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
  program=$(realpath "${1:?usage: $0 path/to/lcdfx}")
  for tool in slurmctld slurmd sbatch munged ffmpeg unshare ip; do
    command -v "$tool" >/dev/null || { echo "skipped: needs $tool" && exit 77; }
  done
  ((EUID == 0)) || { echo "skipped: needs root" && exit 77; }
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  unshare --net --pid --kill-child --mount-proc "$0" --inside "$program" "$folder"
  exit
fi

sample=$(realpath "$(dirname "$0")/../../samples/slurm.sh")
folder=$3
cd "$folder"
mkdir bin state spool
ln -s "$2" bin/lcdfx
unset "${!SLURM_@}" "${!SBATCH_@}"
export PATH=$folder/bin:$PATH SLURM_CONF=$folder/slurm.conf CPUS=1
output="it's \$out.mp4"

fail() {
  echo "FAILED: $*" >&2
  tail -n 20 ./*.log ./*.out >&2
  exit 1
}

wait_until() {
  local deadline=$((SECONDS + 180))
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*"
    sleep 0.1
  done
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
job_is() { [[ $(squeue --noheader --states=all --jobs="$1" --format=%T) == "$2" ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
segments() { find "$output.lcdfx" -maxdepth 1 -name '*.lcdfx-segment' | wc -l; }
has_more_segments_than() { (($(segments) > $1)); }
frames_of() { ffmpeg -v error -i "$1" -f framemd5 -; }

start_slurm() {
  ip link set lo up
  # With no address but 127.0.0.1, getaddrinfo takes the host to have no IPv4 at all.
  ip address add 127.0.0.2/8 dev lo
  mknod gpu0 c 1 3
  echo "Name=gpu File=$folder/gpu0" >gres.conf
  cat >slurm.conf <<CONF
ClusterName=lcdfx
SlurmctldHost=$(hostname -s)(127.0.0.1)
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=1 Gres=gpu:1
PartitionName=test Nodes=node Default=YES
GresTypes=gpu
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
AuthInfo=socket=$folder/munge.socket,cred_expire=5
ProctrackType=proctrack/linuxproc
MpiDefault=none
MailProg=/bin/true
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
CONF
  chmod 755 "$folder"
  mungekey --keyfile="$folder/munge.key"
  munged --foreground --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
    --pid-file="$folder/munged.pid" --seed-file="$folder/munged.seed" >munged.log 2>&1 &
  wait_until test -S munge.socket
  slurmctld -D >slurmctld.log 2>&1 &
  slurmd -D -N node >slurmd.log 2>&1 &
  wait_until node_is_idle
}

ffmpeg -v error -f lavfi -i testsrc2=320x180:r=30:d=150 -f lavfi -i sine=d=150 -g 30 -preset ultrafast in.mp4
# Lossless frames do not depend on where the cuts are.
options=(--quality lossless --night-vision --grain 0.05)
lcdfx in.mp4 unbroken.mp4 "${options[@]}"
start_slurm

ids=$("$sample" 3 in.mp4 "$output" "${options[@]}") || fail "the sample did not submit its jobs"
read -r array join <<<"$ids"

# There is one GPU, so the shards take turns.
wait_until has_more_segments_than 0
scontrol requeue "${array}_1"
wait_until job_is "${array}_2" RUNNING
wait_until has_more_segments_than "$(segments)"
scancel "${array}_2"
wait_until queue_is_empty

grep -q 'segments are already done' "slurm-${array}_1.out" || fail "the requeued shard started afresh"
grep -q 'shard 2 is missing' "slurm-$join.out" || fail "the join did not name the cancelled shard"
[[ ! -e $output ]] || fail "an output was written without shard 2"

"$sample" 3 in.mp4 "$output" "${options[@]}" >/dev/null || fail "the sample did not submit its jobs again"
wait_until queue_is_empty
tail ./*.out
[[ -f $output && ! -e $output.lcdfx ]] || fail "no output, or its work folder is still there"
[[ $(frames_of "$output") == "$(frames_of unbroken.mp4)" ]] || fail "frames, times or sound differ"
echo "passed: the frames, times and sound are those of an unbroken run"
