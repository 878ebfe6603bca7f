# STATISTICS, STANDARDIZE and RANK on the first 30 pupils of each school.
source("common.R")
pupils <- read_pupils()
pupils <- pupils[c(1:30, 157:186), ]
variables <- c("G1", "G6", "C3")

plain <- function(x) list(
  N = length(x), MIN = min(x), MAX = max(x), RANGE = diff(range(x)), SUM = sum(x), MEDIAN = median(x), MEAN = mean(x),
  SEM = sd(x) / sqrt(length(x)), SD = sd(x), VARIANCE = var(x), CV = sd(x) / mean(x),
  SKEWNESS = skew(x, type = 2), KURTOSIS = e1071::kurtosis(x, type = 2))

# The weights are multiples of .35, so repeating the values gives the weighted distribution. N stays.
weighted <- function(x, w) {
  n <- length(x)
  repeated <- rep(x, round(w / 0.35))
  variance <- c(cov.wt(cbind(x), w, method = "ML")$cov) * n / (n - 1)
  modifyList(plain(repeated), list(
    N = n, SUM = sum(w * x), SEM = sqrt(variance / n), SD = sqrt(variance), VARIANCE = variance,
    CV = sqrt(variance) / weighted.mean(x, w),
    SKEWNESS = e1071::skewness(repeated, type = 1) * sqrt(n * (n - 1)) / (n - 2),
    KURTOSIS = ((n + 1) * e1071::kurtosis(repeated, type = 1) + 6) * (n - 1) / ((n - 2) * (n - 3))))
}

of_setting <- function(counted, is_weighted, by_school = FALSE) {
  groups <- split(1:60, if (by_school) pupils[[1]] else 1)
  blank <- matrix(NA, 60, length(variables))
  result <- list(statistics = list(), STANDARDIZE = blank, `STANDARDIZE / RANGE` = blank, RANK = blank)
  for (group in groups) {
    table <- NULL
    for (j in seq_along(variables)) {
      values <- pupils[[variables[j]]]
      rows <- group[!is.na(values[group])]
      if (counted) rows <- rep(rows, pupils$COUNT[rows])
      x <- values[rows]
      s <- if (is_weighted) weighted(x, pupils$MASS[rows]) else plain(x)
      table <- rbind(table, as.data.frame(s))
      result$STANDARDIZE[group, j] <- (values[group] - s$MEAN) / s$SD
      result$`STANDARDIZE / RANGE`[group, j] <- (values[group] - s$MIN) / s$RANGE
      result$RANK[rows, j] <- rank(x)
    }
    result$statistics <- c(result$statistics, list(as.list(table)))
  }
  result
}

write_entries(list(
  FREQUENCY = of_setting(FALSE, FALSE),
  `FREQUENCY count` = of_setting(TRUE, FALSE),
  `WEIGHT mass` = of_setting(FALSE, TRUE),
  `FREQUENCY count; WEIGHT mass` = of_setting(TRUE, TRUE),
  `BY school$` = of_setting(FALSE, FALSE, by_school = TRUE)), "describing")
