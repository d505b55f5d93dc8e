#!/bin/sh
# Submits Snakemake's jobs to PBS, SGE or LSF, and says how they are doing.
#   WUGFLOW_SCHEDULER       pbs, sge, lsf, or local to run them in the background here
#   WUGFLOW_SUBMIT_OPTIONS  your site's options, such as "-q short -A project"
#   WUGFLOW_SGE_PE          SGE's parallel environment (smp)
set -eu
scheduler=${WUGFLOW_SCHEDULER:?set it to pbs, sge, lsf or local}
options=${WUGFLOW_SUBMIT_OPTIONS:-}
state=$PWD/.snakemake/queue

quoted() { printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"; }

submit() {
    threads=$1 mb=$2 minutes=$3 gpus=$4
    [ "$gpus" -gt 0 ] || gpus=
    mkdir -p "$state"
    job=$(mktemp -d "$state/XXXXXXXX")
    # The job leaves its exit code behind, since schedulers soon forget finished jobs.
    cat >"$job/run.sh" <<END
#!/bin/sh
sh $(quoted "$5") >$(quoted "$job/log") 2>&1
echo \$? >$(quoted "$job/exit")
END
    time=$((minutes / 60)):$(printf %02d $((minutes % 60)))
    case $scheduler in
    pbs)
        id=$(qsub -V -N wugflow -j oe -o /dev/null -l "walltime=$time:00" \
            -l "select=1:ncpus=$threads:mem=${mb}mb${gpus:+:ngpus=$gpus}" $options <"$job/run.sh")
        ;;
    sge)
        id=$(qsub -terse -V -N wugflow -S /bin/sh -j y -o /dev/null -pe "${WUGFLOW_SGE_PE:-smp}" "$threads" \
            -l "h_rt=$time:00,mem_free=${mb}M${gpus:+,gpu=$gpus}" $options <"$job/run.sh")
        ;;
    lsf)
        id=$(bsub -J wugflow -o /dev/null -n "$threads" -W "$time" -M "${mb}MB" \
            -R "span[hosts=1] rusage[mem=${mb}MB]" ${gpus:+-gpu num=$gpus} $options <"$job/run.sh")
        id=$(echo "$id" | sed -n 's/^Job <\([0-9]*\)>.*/\1/p')
        ;;
    local)
        sh "$job/run.sh" >/dev/null 2>&1 &
        id=$!
        ;;
    *)
        echo "WUGFLOW_SCHEDULER is $scheduler. Set it to pbs, sge, lsf or local." >&2
        exit 1
        ;;
    esac
    echo "$id/${job##*/}"
}

in_queue() {
    case $scheduler in
    pbs) qstat "$1" ;;
    sge) qstat -j "$1" ;;
    lsf) bjobs -noheader -o stat "$1" | grep -E 'PEND|PROV|RUN|SUSP|WAIT' ;;
    local) kill -0 "$1" ;;
    esac
}

status() {
    job=$state/${1##*/}
    if [ -s "$job/exit" ]; then
        if [ "$(cat "$job/exit")" = 0 ]; then echo success; else echo failed; fi
    elif in_queue "${1%/*}" >/dev/null 2>&1; then
        rm -f "$job/missing"
        echo running
    elif [ -n "$(find "$job" -name missing -mmin +1)" ]; then
        # Killed for time or memory. The wait allows for a busy scheduler or a slow file system.
        echo failed
    else
        [ -e "$job/missing" ] || touch "$job/missing"
        echo running
    fi
}

"$@"
