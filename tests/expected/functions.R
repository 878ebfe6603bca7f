# Functions of matrices without symmetry, and distributions with every parameter away from its default.
source("common.R")
a <- matrix(c(4, 1, -2, 3, 5, 1, 0.5, -1, 6), 3, byrow = TRUE)
b <- matrix(c(1, 7, 2, -3, 2, 5, 4, 0.5, -1, 2, 2, 8), 4, byrow = TRUE)
s <- crossprod(b)
x <- c(0.2, 1.3, 4.5)
p <- c(0.01, 0.4, 0.975)
as_text <- function(v) paste0("[", paste(v, collapse = " "), "]")

values <- list(
  `INV(a)` = solve(a), `GINV(b)` = MASS::ginv(b), `SOLVE(a, TRP(b))` = solve(a, t(b)), `DET(a)` = det(a),
  `LOGDET(a)` = log(det(a)), `TRACE(a)` = sum(diag(a)), `RANK(b*TRP(b))` = qr(tcrossprod(b))$rank,
  `CHOL(s)` = t(chol(s)), `SWEEP(s)` = solve(s), `KRON(a, b)` = kronecker(a, b), `a^3` = a %*% a %*% a, `a##3` = a^3,
  `SWEEP(s, [1 1 0])` = {
    inverse <- solve(s[1:2, 1:2])
    slopes <- inverse %*% s[1:2, 3]
    rbind(cbind(inverse, slopes), c(-slopes, sum(lm.fit(b[, 1:2], b[, 3])$residuals^2)))
  },
  `SHAPE(b, 2, 6)` = matrix(t(b), 2, byrow = TRUE), `CONGRU(a, s)` = factor.congruence(a, s, digits = 12),
  `CORR(b)` = cor(b), `COVA(b)` = cov(b), `SSCP(b)` = 3 * cov(b), `COLZSC(b)` = scale(b)[, ],
  `ROWZSC(b)` = t(scale(t(b)))[, ], `COLSTD(b)` = apply(b, 2, sd), `ROWSTD(b)` = apply(b, 1, sd),
  `STD(a, s, 2)` = matrix(mapply(function(...) sd(c(...)), a, s, 2), 3),
  `AVG(a, s, 2)` = (a + s + 2) / 3, `AT2(a, s)` = atan2(a, s))

families <- list(Z = list("norm", 1, 2.5), T = list("t", 3.5), F = list("f", 5, 9), X = list("chisq", 7),
                 U = list("unif", -1, 3))
quantiles <- list()
for (letter in names(families)) {
  parameters <- families[[letter]][-1]
  written <- paste(parameters, collapse = ", ")
  call <- function(prefix, at) do.call(paste0(prefix, families[[letter]][[1]]), c(list(at), parameters))
  values[[sprintf("%sCF(%s, %s)", letter, as_text(x), written)]] <- call("p", x)
  values[[sprintf("%sDF(%s, %s)", letter, as_text(x), written)]] <- call("d", x)
  values[[sprintf("%sIF(%s, %s)", letter, as_text(p), written)]] <- call("q", p)
  quantiles[[sprintf("%sRN(%s)", letter, written)]] <- call("q", 1:19 / 20)
}
quantiles$`ZRN()` <- qnorm(1:19 / 20)
quantiles$`URN()` <- qunif(1:19 / 20)

write_entries(list(
  given = list(a = a, b = b, s = s), values = lapply(values, unname), quantiles = quantiles, eigen = unclass(eigen(s)),
  svd = svd(b), qr = list(q = qr.Q(qr(b)), r = qr.R(qr(b)))), "functions", I(13))
