# Pairing by trying every possibility, for match.R and boot.R.
source("common.R")

# Every one-to-one pairing, one a row: for each of `left` factors its partner among `right`, or NA.
pairings <- function(left, right) {
  orders <- permutations(max(left, right))[, 1:left, drop = FALSE]
  unique(replace(orders, orders > right, NA))
}

totals <- function(phi, all) rowSums(matrix(abs(phi)[cbind(c(col(all)), c(all))], nrow(all)), na.rm = TRUE)

best_partners <- function(phi, all = pairings(nrow(phi), ncol(phi))) all[which.max(totals(phi, all)), ]

paired <- function(phi, partners) phi[cbind(seq_along(partners), partners)]

aligned <- function(b, a, all = pairings(ncol(a), ncol(b))) {
  phi <- cosines(a, b)
  partners <- best_partners(phi, all)
  sweep(b[, partners], 2, sign(paired(phi, partners)), "*")
}

unit <- function(a) sweep(a, 2, sqrt(colSums(a^2)), "/")

# Every reordering and reflection of k columns, as matrices.
signed_orders <- function(k) {
  signs <- as.matrix(expand.grid(rep(list(c(1, -1)), k)))
  orders <- permutations(k)
  choices <- expand.grid(1:nrow(signs), 1:nrow(orders))
  Map(function(s, o) diag(signs[s, ])[, orders[o, ]], choices[[1]], choices[[2]])
}

# The consensus of three solutions: of all ways to line them up, the one whose directions have the longest sums.
consensus <- function(solutions, moves = signed_orders(ncol(solutions[[1]]))) {
  units <- lapply(solutions, unit)
  seconds <- lapply(moves, function(move) units[[1]] + units[[2]] %*% move)
  thirds <- lapply(moves, function(move) units[[3]] %*% move)
  lengths <- sapply(thirds, function(third) sapply(seconds, function(second) sum(sqrt(colSums((second + third)^2)))))
  best <- arrayInd(which.max(lengths), dim(lengths))
  lined_up <- list(solutions[[1]], solutions[[2]] %*% moves[[best[1]]], solutions[[3]] %*% moves[[best[2]]])
  size <- rowMeans(sapply(lined_up, function(each) sqrt(colSums(each^2))))
  L <- sweep(unit(seconds[[best[1]]] + thirds[[best[2]]]), 2, size, "*")
  sweep(L, 2, sign(colSums(L^3)), "*")[, order(-size)]
}

# Of solutions that are lined up, the mean direction and the mean length of all but one.
of_the_others <- function(lined_up, own) {
  others <- lined_up[-own]
  sweep(unit(Reduce(`+`, lapply(others, unit))), 2, rowMeans(sapply(others, function(each) sqrt(colSums(each^2)))), "*")
}
others_of <- function(solutions, moves = signed_orders(ncol(solutions[[1]]))) {
  lined_up <- lapply(solutions, aligned, consensus(solutions, moves))
  lapply(seq_along(solutions), of_the_others, lined_up = lined_up)
}
