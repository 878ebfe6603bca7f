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

# `draws` holds the congruence matrices of the resamples. A sample's limits should lie between the two that are given.
stability <- function(phi, draws) {
  all <- pairings(nrow(phi), ncol(phi))
  all <- all[order(-totals(phi, all)), ]
  observed <- paired(phi, all[1, ])
  values <- sapply(draws, paired, all[1, ]) * sign(observed)
  chosen <- sapply(draws, function(each) which.max(totals(each, all)))
  between <- function(shares) unname(apply(values, 1, quantile, shares))
  list(oriented = abs(observed), lower = between(c(0.015, 0.036)), upper = between(c(0.964, 0.985)),
       wins = rowMeans(t(all[chosen, ]) == all[1, ]), assignment_wins = tabulate(chosen, nrow(all)) / length(draws))
}
again <- function(draw) replicate(RESAMPLES, draw(), simplify = FALSE)

groups <- list(tests[1:40, ], tests[41:80, ], tests[81:120, ])
all <- pairings(3, 3)
full <- lapply(groups, as_printed, 3)
refit <- function(g) aligned(components(resampled(groups[[g]]), 3), full[[g]], all)
apart <- stability(cosines(full[[1]], full[[2]]), again(function() cosines(refit(1), refit(2))))

# Two solutions of the same cases share each resample.
unrotated <- extract(cor(groups[[1]]), 3, "PCA")
shared <- stability(cosines(full[[1]], unrotated), again(function() {
  x <- resampled(groups[[1]])
  cosines(aligned(components(x, 3), full[[1]], all), aligned(components(x, 3, FALSE), unrotated, all))
}))

all <- pairings(2, 2)
moves <- signed_orders(2)
groups <- lapply(groups, function(x) x[, 1:6])
full <- lapply(groups, as_printed, 2)
middle <- consensus(full)
draws <- again(function() {
  refits <- lapply(1:3, function(g) aligned(components(resampled(groups[[g]]), 2), full[[g]], all))
  lapply(refits, cosines, a = aligned(consensus(refits, moves), middle, all))
})
three <- lapply(1:3, function(g) stability(cosines(middle, full[[g]]), lapply(draws, `[[`, g)))

is_heywood <- function(x) min(factanal(x, 1, control = list(nstart = 3))$uniquenesses) < 0.00501
heywood <- sapply(groups[1:2], function(x)
  mean(replicate(3000, tryCatch(is_heywood(resampled(x[, 3:6])), error = function(e) NA)), na.rm = TRUE))

write_entries(list(apart = apart, shared = shared, three = three, heywood = heywood), "boot", 7)
