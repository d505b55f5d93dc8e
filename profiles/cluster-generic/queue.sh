#!/bin/sh
# Submits Snakemake's jobs to a queue, says how they are doing, and cancels them.
#   WUGFLOW_SCHEDULER       pbs, torque, sge, lsf, or local to run them in the background here
#   WUGFLOW_SUBMIT_OPTIONS  your site's options, such as "-q short -A project"
#   WUGFLOW_SGE_PE          SGE's parallel environment, for jobs of several threads (smp)
#
# A job is known by the path .snakemake/queue/FOLDER/ID, which is a script that cancels it.
set -eu
scheduler=${WUGFLOW_SCHEDULER:-}
options=${WUGFLOW_SUBMIT_OPTIONS:-}
case $scheduler in
pbs | torque | sge) cancel=qdel ;;
lsf) cancel=bkill ;;
local) cancel='kill -s KILL --' ;;
*)
    echo "Set WUGFLOW_SCHEDULER to pbs, torque, sge, lsf or local." >&2
    exit 1
    ;;
esac

quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

# Takes the job on standard input, and prints its id.
enqueue() {
    time=$((minutes / 60)):$(printf %02d $((minutes % 60)))
    case $scheduler in
    pbs)
        qsub -V -N wugflow -S /bin/sh -j oe -o /dev/null -l "walltime=$time:00" \
            -l "select=1:ncpus=$threads:mem=${mb}mb${gpus:+:ngpus=$gpus}" $options
        ;;
    torque)
        qsub -V -N wugflow -S /bin/sh -j oe -o /dev/null -l "walltime=$time:00" \
            -l "nodes=1:ppn=$threads${gpus:+:gpus=$gpus},mem=${mb}mb" $options
        ;;
    sge)
        [ "$threads" = 1 ] || options="-pe ${WUGFLOW_SGE_PE:-smp} $threads $options"
        qsub -terse -V -N wugflow -S /bin/sh -j y -o /dev/null \
            -l "h_rt=$time:00,mem_free=${mb}M${gpus:+,gpu=$gpus}" $options
        ;;
    lsf)
        bsub -J wugflow -o /dev/null -n "$threads" -W "$time" -M "${mb}MB" \
            -R "span[hosts=1] rusage[mem=${mb}MB]" ${gpus:+-gpu num=$gpus} $options |
            sed -n 's/^Job <\([0-9]*\)>.*/\1/p'
        ;;
    local)
        # To `kill`, a negative id is a process group.
        bash -c 'set -m; sh "$0" &>/dev/null & echo -$!' "$job/run.sh"
        ;;
    esac
}

# In a subshell that ignores Ctrl-C, so that no job is queued and then forgotten.
submit() (
    trap '' INT HUP
    snakemake=$1 threads=$2 mb=$3 minutes=$4 script=$5
    gpus=$(sed -n 's/^# properties = .*"resources": {[^}]*"gpu": \([1-9][0-9]*\).*/\1/p' "$script")
    mkdir -p .snakemake/queue
    job=$(mktemp -d .snakemake/queue/XXXXXXXX)
    # A queue's login shell resets PATH. The exit code is kept, since queues soon forget a job.
    cat >"$job/run.sh" <<END
#!/bin/sh
export PATH=$(quoted "$PATH")
sh $(quoted "$script") >$(quoted "$PWD/$job/log") 2>&1
echo \$? >$(quoted "$PWD/$job/exit")
END
    reply=$(enqueue <"$job/run.sh")
    id=$(echo "$reply" | grep -E '^-?[0-9][^ ]*$') ||
        { echo "The queue gave no job id. $reply" >&2 && exit 1; }
    echo "[ -s $job/exit ] || { $cancel $id >/dev/null && echo cancelled >$job/exit; }" >"$job/$id"
    watch &
    echo "$job/$id"
)

# Snakemake cancels nothing if it is killed, or is interrupted while it checks on its jobs.
watch() {
    exec >/dev/null 2>&1
    trap '' TERM
    while kill -0 "$snakemake" && [ ! -s "$job/exit" ]; do sleep 2; done
    sh "$job/$id"
}

# Sets `state` to alive, stuck, gone, or unknown if the queue does not answer, and `said` to why.
ask() {
    state=alive
    case $scheduler in
    pbs | torque)
        said=$(qstat -f "$id" 2>&1) || state=unknown
        case $said in
        *"job_state = "[CF]* | *"Unknown Job Id"* | *"Job has finished"*) state=gone ;;
        *"job_state = H"*"too many failed attempts"*)
            state=stuck said="too many failed attempts to run"
            ;;
        esac
        ;;
    sge)
        said=$(qstat -s a -u "$(id -un)" 2>&1) || { state=unknown && return; }
        case $(echo "$said" | awk -v id="$id" '$1 == id { print $5 }') in
        "" | z) state=gone ;;
        *E*) state=stuck said=$(qstat -j "$id" | grep '^error reason' || true) ;;
        esac
        ;;
    lsf)
        said=$(bjobs -noheader -o stat "$id" 2>&1) || state=unknown
        case $said in *DONE* | *EXIT* | *ZOMBI* | *"<$id> is not found"*) state=gone ;; esac
        ;;
    local) kill -s 0 -- "$id" 2>/dev/null || state=gone ;;
    esac
}

fail() {
    [ -s "$job/exit" ] || echo failed >"$job/exit"
    printf 'Queue job %s %s\n' "$id" "$1" >&2
    echo failed
    exit
}

status() {
    job=${1%/*} id=${1##*/}
    if [ -s "$job/exit" ]; then
        [ "$(cat "$job/exit")" = 0 ] || fail "failed. Its output is in $job/log"
        echo success
        return
    fi
    ask
    # A file for each state says since when the job has been in it.
    find "$job" -name 'since.*' ! -name "since.$state" -exec rm {} +
    if [ $state = stuck ]; then
        sh "$1" || true
        fail "could not start: $said"
    elif [ ! -e "$job/since.$state" ]; then
        touch "$job/since.$state"
        [ $state != unknown ] || printf 'Waiting for the queue to answer: %s\n' "$said" >&2
    elif [ -n "$(find "$job" -name since.gone -mmin +1)" ]; then
        # The wait lets the exit code cross a slow file system.
        fail "was deleted, or ran out of time or memory. Its output is in $job/log"
    fi
    echo running
}

"$@"
