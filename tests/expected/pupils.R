# Makes pupils.csv from the holzinger sample:
#   X1..X9  the nine tests, to two decimals     G1..G9  the same with gaps
#   C1..C9  the same in four categories, with gaps     B1..B4  four of them in two categories, with gaps
#   COUNT   a frequency from 0 to 3             MASS    a weight, in steps of .35
source("common.R")
set.seed(1939)
sample_data <- read_sample("holzinger")
tests <- round(as.matrix(sample_data[4:12]), 2)
named <- function(x, letter) `colnames<-`(x, paste0(letter, 1:ncol(x)))
with_gaps <- function(x, share) replace(x, runif(length(x)) < share, NA)
cut_at <- function(x, shares) apply(x, 2, function(v) 1 + findInterval(v, quantile(v, shares)))

write.csv(data.frame(
  sample_data[1],
  named(tests, "X"),
  named(with_gaps(tests, 0.05), "G"),
  named(with_gaps(cut_at(tests, c(0.2, 0.55, 0.8)), 0.03), "C"),
  named(with_gaps(cut_at(tests[, c(1, 2, 4, 7)], 0.6), 0.05), "B"),
  COUNT = sample(0:3, nrow(tests), TRUE),
  MASS = 0.35 * sample(1:6, nrow(tests), TRUE),
  check.names = FALSE), "pupils.csv", row.names = FALSE, quote = FALSE, na = "")
