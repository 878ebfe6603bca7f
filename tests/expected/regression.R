# REGRESS by lm. Frequencies are repeated rows, and weights are lm's own.
source("common.R")
pupils <- read_pupils()[1:60, ]

regression <- function(formula, counted = FALSE, weighted = FALSE) {
  rows <- if (counted) rep(1:60, pupils$COUNT) else 1:60
  d <- pupils[rows, ]
  d$w <- if (weighted) d$MASS else 1
  d$case <- rows
  d <- na.omit(d[c(all.vars(formula), "w", "case")])
  fit <- lm(formula, d, weights = w)
  s <- summary(fit)
  X <- model.matrix(fit)
  has_constant <- attr(terms(fit), "intercept") == 1
  predictors <- if (has_constant) X[, -1, drop = FALSE] else X
  spread <- function(x) sqrt(sum(d$w * (x - has_constant * weighted.mean(x, d$w))^2))
  tolerance <- function(j) sum(d$w * lm.wfit(X[, colnames(X) != j, drop = FALSE], X[, j], d$w)$residuals^2) / spread(X[, j])^2
  unit <- scale(X * sqrt(d$w), FALSE, sqrt(colSums(X^2 * d$w)))
  e <- eigen(crossprod(unit))
  parts <- sweep(e$vectors^2, 2, e$values, "/")
  errors <- weighted.residuals(fit)
  by_case <- cbind(fitted(fit), residuals(fit), hatvalues(fit), cooks.distance(fit), rstudent(fit), predict(fit, se.fit = TRUE)$se.fit)
  f <- s$fstatistic
  list(n = nrow(d), coefficients = unname(coef(s)), limits = unname(confint(fit)), correlations = unname(cov2cor(vcov(fit))),
       standard = unname(coef(fit)[colnames(predictors)] * apply(predictors, 2, spread) / spread(d[[1]])),
       tolerances = unname(sapply(colnames(predictors), tolerance)),
       summary = c(sqrt(s$r.squared), s$r.squared, s$adj.r.squared, s$sigma),
       regression = unname(c(f[1] * f[2] * s$sigma^2, f[2], f[1] * s$sigma^2, f[1], pf(f[1], f[2], f[3], lower.tail = FALSE))),
       residual = unname(c(deviance(fit), f[3], s$sigma^2)),
       eigenvalues = e$values, proportions = parts / rowSums(parts),
       durbin = c(sum(diff(errors)^2), sum(errors[-1] * errors[-length(errors)])) / sum(errors^2),
       by_case = unname(by_case[match(1:60, d$case), ]))
}

# How many digits of NIST's certified coefficients lm gets right, at worst.
digits <- function(fit, certified) min(-log10(abs(coef(fit) / certified - 1)), 15)
longley <- read.csv("../fixtures/legacy/longley.csv")
x <- 0:20
wampler <- function(certified) {
  y <- round(drop(outer(x, 0:5, "^") %*% certified), 5)
  digits(lm(y ~ poly(x, 5, raw = TRUE)), certified)
}

write_entries(list(
  plain = regression(X1 ~ X2 + G3 + X4 + X2:X4),
  no_constant = regression(X1 ~ 0 + X2 + G3 + X4 + X2:X4),
  counted = regression(X1 ~ X2 + G3 + X4 + X2:X4, counted = TRUE),
  weighted = regression(X1 ~ X2 + G3 + X4 + X2:X4, weighted = TRUE),
  both = regression(X1 ~ X2 + G3 + X4 + X2:X4, counted = TRUE, weighted = TRUE),
  digits = list(longley = digits(lm(TOTAL ~ ., longley), c(-3482258.63459582, 15.0618722713733, -0.0358191792925910,
                  -2.02022980381683, -1.03322686717359, -0.0511041056535807, 1829.15146461355)),
                wampler1 = wampler(rep(1, 6)), wampler2 = wampler(10^-(0:5)))
), "regression")
