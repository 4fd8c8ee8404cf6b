# R's PCA, for an audit:  pca-reference audit --command 'Rscript pca.R prcomp'
args <- commandArgs(trailingOnly = TRUE)  # prcomp or princomp, DATA.csv, K
X <- as.matrix(read.csv(args[2], header = FALSE, colClasses = "numeric"))
kept <- seq_len(as.integer(args[3]))

if (args[1] == "prcomp") {
  p <- prcomp(X)
  p <- list(sdev = p$sdev, axes = p$rotation, mean = p$center, scores = p$x, ddof = 1)
} else {
  if (nrow(X) < ncol(X)) quit(status = 77)  # princomp takes no wide data: decline
  p <- princomp(X)
  p <- list(sdev = p$sdev, axes = unclass(p$loadings), mean = p$center, scores = p$scores, ddof = 0)
}

numbers <- function(x) paste0("[", toString(ifelse(is.finite(x), sprintf("%.17g", x), "null")), "]")
rows <- function(m) paste0("[", toString(apply(m[, kept, drop = FALSE], 1, numbers)), "]")
cat(sprintf('{"sdev": %s, "rotation": %s, "mean": %s, "scores": %s, "ddof": %d}\n',
            numbers(p$sdev[kept]), rows(p$axes), numbers(p$mean), rows(p$scores), p$ddof))
