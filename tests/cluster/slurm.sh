#!/usr/bin/env bash
# Runs a command against a private single-node SLURM on loopback, and stops it afterwards.
# Needs root, and Debian's slurm-wlm and munge.
#   tests/cluster/slurm.sh snakemake --profile profiles/slurm
set -euo pipefail
home=$(mktemp -d)
chmod 755 "$home"
daemons=()
stop() {
    scancel --user root 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$home"
}
trap stop EXIT

export SLURM_CONF=$home/slurm.conf
mkdir "$home/state" "$home/spool" "$home/bin"
# Snakemake's plugin clears SLURM_* variables, so each command gets the configuration back.
for tool in sacct sbatch scancel scontrol sinfo squeue srun; do
    printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$SLURM_CONF" "$(command -v $tool)" >"$home/bin/$tool"
    chmod +x "$home/bin/$tool"
done
export PATH=$home/bin:$PATH
cat >"$SLURM_CONF" <<END
ClusterName=wugflow
SlurmctldHost=$(hostname -s)(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
END

# These two flags bind the daemons to the address of the host's name, so it must be loopback.
getent ahostsv4 "$(hostname -s)" | head -1 | grep -q '^127\.' ||
    { echo "$(hostname -s) does not resolve to loopback; add it to /etc/hosts." >&2; exit 1; }

mungekey --create --keyfile "$home/munge.key"
munged --foreground --force --key-file "$home/munge.key" --socket "$home/munge.socket" \
    --pid-file "$home/munged.pid" --seed-file "$home/munged.seed" &>"$home/munged.log" &
daemons+=($!)
sleep 1
for daemon in slurmctld slurmd; do
    $daemon -D &>"$home/$daemon.log" &
    daemons+=($!)
done
for _ in $(seq 30); do
    [ "$(sinfo -h -o %t 2>/dev/null)" = idle ] && break
    sleep 1
done
[ "$(sinfo -h -o %t)" = idle ] || { tail "$home"/*.log >&2; exit 1; }
"$@"
echo "SLURM ran $(squeue -h -t all | wc -l) jobs"
