#!/usr/bin/env bash
# Runs a command against a private single-node Grid Engine, and stops it afterwards.
# Needs root, and Debian's gridengine-master, gridengine-exec and gridengine-client.
#   tests/cluster/sge.sh snakemake --profile profiles/cluster-generic
set -euo pipefail
# The daemons cannot be bound to one address, so they get a network with only loopback. They also
# get their own process ids, so that no job outlives this script.
[ $$ = 1 ] || exec unshare --net --uts --mount-proc --pid --fork --kill-child "$0" "$@"
ip link set lo up
hostname localhost

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
export SGE_ROOT=$home SGE_CELL=default SGE_QMASTER_PORT=16444 SGE_EXECD_PORT=16445
export WUGFLOW_SCHEDULER=sge
debian=/usr/share/gridengine
mkdir -p "$home"/{default/common,spooldb,qmaster,execd}
ln -s /var/lib/gridengine/{bin,lib,util,utilbin} "$home"
echo localhost >"$home/default/common/act_qmaster"
ours="s|/var/spool/gridengine|$home|; s/sgeadmin/none/; s/^\(min_.id\) .*/\1 0/; s|/usr/bin/mail|/bin/true|"
sed "$ours" $debian/default-bootstrap >"$home/default/common/bootstrap"
sed "$ours" $debian/default-configuration >"$home/configuration"
sed "s|^baseconf=.*|baseconf=$home/configuration|" $debian/scripts/init_cluster |
    sh -s "$home" default "$home/spooldb" root >/dev/null

SGE_ND=1 sge_qmaster &>"$home/qmaster.log" &
for _ in $(seq 30); do
    qconf -sh &>/dev/null && break
    sleep 1
done
# qconf takes changes only from a file or an editor.
edit() {
    printf '#!/bin/sh\nsleep 1; sed -i "%s" "$1"\n' "$1" >"$home/editor"
    chmod +x "$home/editor"
    EDITOR=$home/editor qconf "${@:2}" >/dev/null 2>&1
}
qconf -as localhost &>/dev/null
edit 's/^schedule_interval .*/schedule_interval 0:0:1/' -msconf
edit 's/^slots .*/slots 2/' -ap smp
edit 's/^hostlist .*/hostlist localhost/; s/^slots .*/slots 2/; s/^pe_list .*/pe_list smp/
    s/^load_thresholds .*/load_thresholds NONE/' -aq main
SGE_ND=1 sge_execd &>"$home/execd.log" &
is_ready() { qselect -qs u &>/dev/null && return 1 || qselect &>/dev/null; }
for _ in $(seq 30); do
    is_ready && break
    sleep 1
done
is_ready || { tail "$home"/*.log "$home/qmaster/messages" >&2; exit 1; }
"$@"
echo "Grid Engine ran $(qstat -s z | grep -c wugflow) jobs"
