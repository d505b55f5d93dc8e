"""Running the calls of `regressions.tsv` in R, on tables like `items.tsv` and `trials.tsv`."""

import shutil
import subprocess
from functools import cache

import pandas as pd

from wugflow.evaluation.tables import NO_MODEL
from wugflow.export import tsv

LIBRARIES = "suppressMessages({library(lme4); library(ordinal); library(glmmTMB)})"
SCRIPT = r"""
read <- function(name) read.delim(name, check.names = FALSE, na.strings = "")
calls <- read("calls.tsv")
found <- NULL
for (i in seq_len(nrow(calls))) {
  items <- read(paste0(calls$study[i], ".items.tsv"))
  items$prediction <- items[[calls$model[i]]]
  if (file.exists(name <- paste0(calls$study[i], ".trials.tsv"))) {
    trials <- read(name)
    trials$prediction <- trials[[calls$model[i]]]
  }
  found <- rbind(found, tryCatch({
    seconds <- sum(system.time(fit <- eval(parse(text = calls$call[i])), FALSE)[1:2])
    table <- coef(summary(fit))
    if (is.list(table)) table <- table$cond
    slope <- if ("prediction" %in% rownames(table)) table["prediction", 1:2] else c(NA, NA)
    c(logLik(fit), AIC(fit), slope, seconds)
  }, error = function(e) rep(NA, 5)))
}
colnames(found) <- c("loglik", "aic", "slope", "slope_se", "seconds")
write.csv(found, "found.csv", row.names = FALSE)
"""


@cache
def has_r():
    if not shutil.which("Rscript"):
        return False
    return not subprocess.run(["Rscript", "-e", LIBRARIES], capture_output=True).returncode


def in_r(folder, studies):
    """`studies` has a measurement, its comparison, and the rows of its regressions to run."""
    calls = []
    for number, (measurement, comparison, rows) in enumerate(studies):
        wide = comparison.items.pivot(index="response_id", columns="model", values="prediction")
        items = measurement.responses.join(wide).assign(**{NO_MODEL: 0})
        tables = {"items": items}
        if len(measurement.trials):
            tables["trials"] = measurement.trials.join(items, on="response_id")
        for name, table in tables.items():
            text = tsv(table.rename(columns=lambda column: column.removeprefix("covariate:")))
            (folder / f"{number}.{name}.tsv").write_text(text)
        calls.append(rows.assign(study=number))
    ours = pd.concat(calls, ignore_index=True)
    (folder / "calls.tsv").write_text(tsv(ours[["study", "model", "call"]]))
    (folder / "fit.R").write_text(LIBRARIES + SCRIPT)
    subprocess.run(["Rscript", "fit.R"], cwd=folder, check=True, capture_output=True)
    return ours, pd.read_csv(folder / "found.csv")
