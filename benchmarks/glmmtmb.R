# glmmTMB's side: the median time of one fit to a file of lemma, rating and score.
library(glmmTMB)
items <- read.delim(commandArgs(TRUE)[1], quote = "")
fit <- function() glmmTMB(I(rating / 7) ~ score + (1 | lemma), items, family = beta_family())
seconds <- replicate(9, system.time(fit())[["elapsed"]])
cat(sprintf('{"seconds": %f, "value": %f}\n', median(seconds), AIC(fit())))
