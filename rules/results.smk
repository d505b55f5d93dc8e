# Lets any result be a target, or the input of a rule of yours. Its job has written it by now, and
# Snakemake deletes nothing for a rule that has no action.


rule result:
    input:
        maker,
    output:
        RESULTS / "{path}",
    wildcard_constraints:
        path=one_of(path for path in MAKERS if path.suffix),
    localrule: True


rule result_folder:
    input:
        maker,
    output:
        directory(RESULTS / "{path}"),
    wildcard_constraints:
        path=one_of(path for path in MAKERS if not path.suffix),
    localrule: True
