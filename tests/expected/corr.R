# Every measure of CORR with its p-values, on the first 90 pupils, where few p-values are near 0.
source("common.R")
pupils <- read_pupils()[1:90, ]

# The measure and its p for two variables without gaps.
plain <- function(measure, x, y) {
  test <- function(method) unlist(cor.test(x, y, method = method, exact = FALSE)[c("estimate", "p.value")])
  switch(measure,
    PEARSON = test("pearson"),
    COVARIANCE = c(cov(x, y), test("pearson")[2]),
    SSCP = c(cov(x, y) * (length(x) - 1), test("pearson")[2]),
    SPEARMAN = test("spearman"),
    TAUB = test("kendall"),
    TETRA = , POLYCHORIC = polychoric_of(table(x, y)))
}

# Kendall's (1970) test from a table of counts, which need not be whole.
kendall_p <- function(counts) {
  i <- c(row(counts)); j <- c(col(counts)); n <- sum(counts)
  S <- sum(outer(c(counts), c(counts)) * sign(outer(i, i, "-")) * sign(outer(j, j, "-"))) / 2
  t <- rowSums(counts); u <- colSums(counts)
  v <- function(t) sum(t * (t - 1) * (2 * t + 5))
  variance <- (v(n) - v(t) - v(u)) / 18 + sum(t * (t - 1)) * sum(u * (u - 1)) / (2 * n * (n - 1)) +
    sum(t * (t - 1) * (t - 2)) * sum(u * (u - 1) * (u - 2)) / (9 * n * (n - 1) * (n - 2))
  2 * pnorm(-abs(S) / sqrt(variance))
}
with(pupils, stopifnot(abs(kendall_p(table(C1, C7)) - cor.test(C1, C7, method = "kendall", exact = FALSE)$p.value) < 1e-12))

# The weights are multiples of .35, so repeating the rows gives each correlation. They are scaled to sum to n for its p.
weighted <- function(measure, x, y, w) {
  n <- length(x)
  times <- round(w / 0.35)
  counts <- xtabs(w * n / sum(w) ~ x + y)
  covariance <- cov.wt(cbind(x, y), w, method = "ML")$cov[1, 2]
  value <- switch(measure, COVARIANCE = covariance * n / (n - 1), SSCP = covariance * n,
                  plain(measure, rep(x, times), rep(y, times))[1])
  p <- switch(measure,
    SPEARMAN = 2 * pt(-abs(value) * sqrt((n - 2) / (1 - value^2)), n - 2),
    TAUB = kendall_p(counts),
    TETRA = , POLYCHORIC = polychoric_of(counts)[2],
    coef(summary(lm(y ~ x, weights = w)))[2, 4])
  c(value, p)
}

of_pairs <- function(measure, variables, deletion, setting) {
  d <- if (setting == "FREQUENCY count") pupils[rep(1:90, pupils$COUNT), ] else pupils
  if (deletion == "LISTWISE") d <- d[complete.cases(d[variables]), ]
  value <- p <- n <- matrix(NA, length(variables), length(variables))
  for (i in seq_along(variables)) for (j in 1:i) {
    both <- d[complete.cases(d[variables[c(i, j)]]), ]
    x <- both[[variables[i]]]; y <- both[[variables[j]]]
    found <- if (i == j && !measure %in% c("COVARIANCE", "SSCP")) 1 else suppressWarnings(
      if (setting == "WEIGHT mass") weighted(measure, x, y, both$MASS) else plain(measure, x, y))
    value[i, j] <- found[1]
    n[i, j] <- nrow(both)
    if (i != j) p[i, j] <- found[2]
  }
  bonferroni <- p
  bonferroni[lower.tri(p)] <- p.adjust(p[lower.tri(p)], "bonferroni")
  list(value = value, p = p, bonferroni = bonferroni, n = n)
}

fine <- c("G1", "G2", "G5", "G7"); coarse <- c("C1", "C2", "C5", "C7")
runs <- list(PEARSON = fine, COVARIANCE = fine, SSCP = fine, SPEARMAN = fine, SPEARMAN = coarse, TAUB = fine,
             TAUB = coarse, POLYCHORIC = coarse, TETRA = paste0("B", 1:4))
cases <- list()
for (run in seq_along(runs)) for (deletion in c("LISTWISE", "PAIRWISE"))
  for (setting in c("FREQUENCY", "FREQUENCY count", "WEIGHT mass")) {
    measure <- names(runs)[run]
    if (measure == "TAUB" && setting == "WEIGHT mass" && identical(runs[[run]], fine)) variables <- c("G2", "C5", "C7")
    else variables <- runs[[run]]
    commands <- sprintf("%s; %s %s / %s", setting, measure, paste(variables, collapse = " "), deletion)
    cases[[commands]] <- of_pairs(measure, variables, deletion, setting)
  }
write_entries(cases, "corr")
