# MATCH's figures. Pairings, consensus and chance come from trying every possibility.
source("pairing.R")
a <- matrix(c(.8, .1, .2, .7, .3, -.1, .2, .75, .1, -.1, .6, .35, .3, .05, .65, .45, -.2, .4), 6, byrow = TRUE)
b <- matrix(c(-.2, .35, .6, -.1, -.25, .75, -.55, .4, .3, -.8, .1, -.05, .1, .5, .15, -.3, .2, .55), 6, byrow = TRUE)
third <- matrix(c(.1, -.7, .3, .3, -.5, .2, 0, -.3, .9, .5, .1, .6, .8, -.2, -.1, .35, -.6, .1), 6, byrow = TRUE)
stopifnot(abs(cosines(a, b) - factor.congruence(a, b, digits = 12)) < 1e-10)

towards <- function(b, aim, kind) {
  if (kind == "OBLIQUE") return(oblique_fit(b, aim))
  with(svd(crossprod(b, aim)), b %*% u %*% t(v))
}
stopifnot(abs(towards(b, a, "ORTHOGONAL") - Procrustes(b, a)$loadings) < 1e-10)

procrustes <- function(aim, b, kind) {
  B <- towards(b, aim, kind)
  list(table = rbind(cbind(B, diag(cosines(t(aim), t(B)))), c(diag(cosines(aim, B)), cosines(cbind(c(aim)), cbind(c(B))))),
       aim = aim, distances = sqrt(rowMeans((aim - B)^2)))
}

# `null` has a column for each shuffle. A sample's 95th percentile should lie between the two that are given.
chance <- function(observed, null) list(
  observed = observed, mean = rowMeans(null), p = rowMeans(null >= observed - 1e-12),
  least = apply(null, 1, quantile, 0.943, type = 1), most = apply(null, 1, quantile, 0.957, type = 1))

# What each of one's own factors reaches in the best pairing, and the total.
reached <- function(own, other) {
  phi <- cosines(own, other)
  sizes <- abs(paired(phi, best_partners(phi)))
  c(sizes, sum(sizes))
}

comparison <- function(a, b) {
  phi <- cosines(a, b)
  all <- pairings(ncol(a), ncol(b))
  all <- all[order(-totals(phi, all)), ]
  total <- totals(phi, all)
  first <- which(!is.na(all[1, ]))
  second <- all[1, first]
  values <- phi[cbind(first, second)]
  oriented <- sweep(b[, second], 2, sign(values), "*")
  list(congruences = phi, first = first, second = second, values = values, aligned = cbind(oriented, b[, -second]),
       rms = sqrt(colMeans((a[, first] - oriented)^2)),
       loss = sapply(first, function(i) total[1] - max(total[!all[, i] %in% all[1, i]])),
       totals = total, behind = total[1] - total, partners = all)
}

of_two <- function(a, b) {
  found <- comparison(a, b)
  figures <- function(b) if (ncol(a) <= ncol(b)) reached(a, b) else reached(b, a)[c(found$second, ncol(b) + 1)]
  kinds <- c("ORTHOGONAL", if (ncol(a) <= ncol(b)) "OBLIQUE")
  c(found, list(a = a, b = b, procrustes = sapply(kinds, procrustes, aim = a, b = b, simplify = FALSE),
                chance = chance(figures(b), apply(permutations(nrow(b)), 1, function(rows) figures(b[rows, ])))))
}

# Gower's (1975) mean, turned to the position of the consensus.
generalised <- function(solutions, middle, kind) {
  mean <- middle
  for (round in 1:2000) mean <- towards(Reduce(`+`, lapply(solutions, towards, mean, kind)) / 3, middle, kind)
  lapply(solutions, procrustes, aim = mean, kind = kind)
}

three <- list(a, b, third)
middle <- consensus(three)

# Shuffling all three is the same as shuffling two against the first.
small <- lapply(list(a[, 1:2], b[, c(1, 3)], third[, 2:3]), function(each) each[1:5, ])
orders <- permutations(5)
moves <- signed_orders(2)
all_reached <- function(solutions) mapply(reached, solutions, others_of(solutions, moves))
null <- apply(expand.grid(1:120, 1:120), 1, function(o)
  all_reached(list(small[[1]], small[[2]][orders[o[1], ], ], small[[3]][orders[o[2], ], ])))
small_chance <- lapply(1:3, function(s) {
  rows <- c(comparison(others_of(small)[[s]], small[[s]])$second, 3)
  chance(all_reached(small)[rows, s], null[3 * (s - 1) + rows, ])
})

write_entries(list(
  `three with three` = of_two(a, b), `two with three` = of_two(a[, 2:3], b), `three with two` = of_two(a, b[, 1:2]),
  consensus = list(solutions = three, loadings = middle, comparisons = Map(comparison, others_of(three), three),
                   procrustes = sapply(c("ORTHOGONAL", "OBLIQUE"), generalised, solutions = three, middle = middle,
                                       simplify = FALSE)),
  `chance of a consensus` = list(solutions = small, chance = small_chance)), "match")
