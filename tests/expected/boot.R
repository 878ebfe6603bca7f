# BOOT's figures by a plain loop over resampled cases. The groups are small, so that the pairing is in doubt.
source("pairing.R")
set.seed(1)
RESAMPLES <- 20000
tests <- as.matrix(read_pupils()[paste0("X", 1:9)])
resampled <- function(x) x[sample(nrow(x), replace = TRUE), ]

components <- function(x, k, rotated = TRUE) {
  L <- leading(cor(x), k)
  if (rotated) unclass(varimax(L, eps = 1e-10)$loadings) else L
}
as_printed <- function(x, k) rotate(extract(cor(x), k, "PCA"), "VARIMAX", starts = 20)$pattern

# The least distance between the populations' columns at which a share of samples would lie as far apart, by a grid.
congruence_limit <- function(share, errors, gap, pairs) {
  distance <- sqrt(sum(gap^2))
  slopes <- drop(crossprod(errors - rowMeans(errors), gap)) / distance
  squared <- colSums(errors^2)
  reaches <- function(t) mean(t^2 + 2 * t * slopes + squared >= distance^2) >= share
  max(1 - Find(reaches, seq(0, 4, 0.0005))^2 / (2 * pairs), 0)
}

# Of one pair, or of several laid end to end. A sample's limits should lie between the two that are given.
inference <- function(errors, gap, pairs = 1) {
  observed <- 1 - sum(gap^2) / (2 * pairs)
  limits <- function(shares) sapply(shares, congruence_limit, errors, gap, pairs)
  list(oriented = observed, expected = 1 - mean(colSums(errors^2)) / (2 * pairs),
       p_same = mean(colSums(errors^2) >= sum(gap^2)),
       lower = pmin(limits(c(0.985, 0.964)), observed), upper = pmax(limits(c(0.036, 0.015)), observed))
}

# `draws` holds the two sides' refits for each resample.
stability <- function(a, b, draws) {
  phi <- cosines(a, b)
  all <- pairings(nrow(phi), ncol(phi))
  all <- all[order(-totals(phi, all)), ]
  gap_of <- function(a, b) unit(a) - sweep(unit(b)[, all[1, ]], 2, sign(paired(phi, all[1, ])), "*")
  gap <- gap_of(a, b)
  errors <- sapply(draws, function(each) gap_of(each[[1]], each[[2]]) - gap)
  rows <- lapply(1:ncol(a), function(j) inference(errors[c(col(gap)) == j, ], gap[, j]))
  rows <- c(rows, list(inference(errors, c(gap), ncol(a))))
  chosen <- sapply(draws, function(each) which.max(totals(cosines(each[[1]], each[[2]]), all)))
  c(sapply(names(rows[[1]]), function(name) sapply(rows, `[[`, name), simplify = FALSE),
    list(wins = rowMeans(t(all[chosen, ]) == all[1, ]), assignment_wins = tabulate(chosen, nrow(all)) / length(draws)))
}
again <- function(draw) replicate(RESAMPLES, draw(), simplify = FALSE)

groups <- list(tests[1:40, ], tests[41:80, ], tests[81:120, ])
all <- pairings(3, 3)
full <- lapply(groups, as_printed, 3)
refit <- function(g) aligned(components(resampled(groups[[g]]), 3), full[[g]], all)
apart <- stability(full[[1]], full[[2]], again(function() list(refit(1), refit(2))))

# Two solutions of the same cases share each resample.
unrotated <- extract(cor(groups[[1]]), 3, "PCA")
shared <- stability(full[[1]], unrotated, again(function() {
  x <- resampled(groups[[1]])
  list(aligned(components(x, 3), full[[1]], all), aligned(components(x, 3, FALSE), unrotated, all))
}))

all <- pairings(2, 2)
groups <- lapply(groups, function(x) x[, 1:6])
full <- lapply(groups, as_printed, 2)
middle <- consensus(full)
moves <- lapply(full, function(each) round(qr.solve(each, aligned(each, middle))))
draws <- again(function() {
  refits <- lapply(1:3, function(g) aligned(components(resampled(groups[[g]]), 2), full[[g]], all))
  lapply(1:3, function(g) list(of_the_others(Map(`%*%`, refits, moves), g), refits[[g]]))
})
three <- lapply(1:3, function(g) stability(others_of(full)[[g]], full[[g]], lapply(draws, `[[`, g)))

is_heywood <- function(x) min(factanal(x, 1, control = list(nstart = 3))$uniquenesses) < 0.00501
heywood <- sapply(groups[1:2], function(x)
  mean(replicate(3000, tryCatch(is_heywood(resampled(x[, 3:6])), error = function(e) NA)), na.rm = TRUE))

write_entries(list(apart = apart, shared = shared, three = three, heywood = heywood), "boot", 7)
