# What several scripts need. Orders and signs follow docs/methods.md.
suppressMessages({library(GPArotation); library(psych); library(jsonlite)})

read_sample <- function(name) {
  d <- read.csv(Sys.glob(paste0("../../interp/*/samples/", name, ".csv")), check.names = FALSE)
  if (names(d)[1] == "") as.matrix(data.frame(d[-1], row.names = d[[1]], check.names = FALSE)) else d
}

read_pupils <- function() read.csv("pupils.csv", check.names = FALSE)

json <- function(x, digits) toJSON(x, auto_unbox = TRUE, digits = digits, na = "null")

# A line for each entry, so that a change shows as a small diff.
write_entries <- function(entries, name, digits = I(10)) {
  lines <- paste0('"', names(entries), '": ', sapply(entries, json, digits))
  writeLines(c("{", paste(lines, collapse = ",\n"), "}"), paste0(name, ".json"))
}

lower <- function(m) { m[upper.tri(m)] <- NA; unname(m) }

# Every order of 1..n, one a row.
permutations <- function(n) {
  if (n == 1) return(matrix(1L))
  rest <- permutations(n - 1)
  do.call(rbind, lapply(1:n, function(first) cbind(first, rest + (rest >= first), deparse.level = 0)))
}

cosines <- function(a, b) crossprod(a, b) / sqrt(outer(colSums(a^2), colSums(b^2)))

leading <- function(A, k, less = 0) {
  e <- eigen(A, symmetric = TRUE)
  e$vectors[, 1:k, drop = FALSE] %*% diag(sqrt(e$values[1:k] - less), k)
}

with_usual_signs <- function(L) {
  signs <- apply(L, 2, function(x) { s <- sign(x[abs(x) > 1e-8]); if (sum(s) != 0) sign(sum(s)) else s[1] })
  L %*% diag(signs, ncol(L))
}

# The textbook iteration, from the squared multiple correlations.
principal_axes <- function(S, k, change = 1e-12, most = 1e5) {
  A <- S
  diag(A) <- diag(S) - 1 / diag(solve(S))
  for (iteration in 1:most) {
    L <- leading(A, k)
    if (max(abs(rowSums(L^2) - diag(A))) < change) break
    diag(A) <- rowSums(L^2)
  }
  stopifnot(rowSums(L^2) < diag(S))
  structure(L, iterations = iteration)
}

likeliest <- function(S, k, ...)
  factanal(covmat = S, factors = k, rotation = "none", control = list(opt = list(factr = 1e2, maxit = 1000)), ...)

loadings_given <- function(S, u, k) sqrt(diag(S) * u) * leading(cov2cor(S) / sqrt(outer(u, u)), k, 1)

extract <- function(S, k, method) with_usual_signs(switch(method,
  PCA = leading(S, k),
  MLA = loadings_given(S, likeliest(S, k)$uniquenesses, k),
  IPA = , ULS = principal_axes(S, k)))

# The pattern P of the loadings L with its factor correlations, ordered and signed.
arranged <- function(L, P) {
  phi <- solve(crossprod(solve(crossprod(L), crossprod(L, P))))
  arrange <- diag(sign(colSums(P^3)), ncol(P))[, order(-colSums(phi * crossprod(P)))]
  list(pattern = unname(P %*% arrange), phi = unname(t(arrange) %*% phi %*% arrange))
}

# The least-squares fit of the loadings to an aim, scaled to factors of unit variance, as in stats::promax.
oblique_fit <- function(L, aim) {
  U <- lm.fit(L, aim)$coefficients
  unname(L %*% U %*% diag(sqrt(diag(solve(crossprod(U)))), ncol(U)))
}

rotate <- function(L, name, setting = NULL, kaiser = TRUE, starts = 200) {
  if (name == "NONE") return(list(pattern = unname(L), phi = diag(ncol(L))))
  set.seed(1)
  best <- function(f, ...)
    unclass(suppressWarnings(f(L, ..., normalize = kaiser, randomStarts = starts, eps = 1e-7))$loadings)
  orthomax <- function(gamma) best(cfT, kappa = gamma / nrow(L))
  arranged(L, switch(name,
    VARIMAX = orthomax(1),
    QUARTIMAX = orthomax(0),
    EQUAMAX = orthomax(ncol(L) / 2),
    ORTHOMAX = orthomax(setting %||% 1),
    OBLIMIN = best(oblimin, gam = setting %||% 0),
    GEOMIN = best(geominQ, delta = setting %||% 0.01),
    TARGET = best(targetQ, Target = if (kaiser) setting / sqrt(rowSums(L^2)) else setting),
    PROMAX = {
      V <- orthomax(1)
      power <- setting %||% 4
      # stats::promax would normalise the varimax again.
      if (kaiser) unclass(promax(V, power)$loadings) else oblique_fit(V, V * abs(V)^(power - 1))
    }))
}

# Olsson's two steps on a table of counts, with the likelihood-ratio p.
polychoric_of <- function(counts) {
  cuts <- function(margin) c(-9, qnorm(head(cumsum(margin), -1) / sum(margin)), 9)
  h <- cuts(rowSums(counts))
  k <- cuts(colSums(counts))
  loglik <- function(rho) {
    corners <- outer(h, k, function(x, y) pbivnorm::pbivnorm(unname(x), unname(y), rho))
    sum(counts * log(pmax(t(diff(t(diff(corners)))), 1e-300)))
  }
  best <- optimize(loglik, c(-0.99, 0.99), maximum = TRUE, tol = 1e-10)
  c(best$maximum, pchisq(2 * (best$objective - loglik(0)), 1, lower.tail = FALSE))
}

# The matrix of f over every pair of columns.
by_pairs <- function(x, f) outer(1:ncol(x), 1:ncol(x), Vectorize(function(i, j) f(x[, i], x[, j])))

polychorics <- function(x) {
  R <- by_pairs(x, function(a, b) polychoric_of(table(a, b))[1])
  diag(R) <- 1
  theirs <- polychoric(x, correct = 0, smooth = FALSE, global = FALSE, progress = FALSE)$rho
  stopifnot(abs(R - theirs) < 1e-3)
  R
}
