# What a paper needs beyond the loadings: more methods and rotations, scores, fit, FIML, reliability and screening.
source("common.R")
suppressMessages(library(lavaan))
set.seed(1)
d <- read_pupils()
x <- as.matrix(d[paste0("X", 1:9)])
gaps <- d[paste0("G", 1:9)]
R <- cor(x)
n <- nrow(x)
plain <- function(m) matrix(unclass(m), nrow(m))
ml <- function(k) factanal(covmat = R, factors = k, n.obs = n, rotation = "none", control = list(nstart = 20, opt = list(factr = 1)))
A <- plain(ml(3)$loadings)
best <- function(rotate, A, ...) plain(rotate(A, ..., eps = 1e-8, maxit = 20000, randomStarts = 40)$loadings)
aim <- matrix(0, 9, 3); aim[cbind(1:9, rep(1:3, each = 3))] <- NA
unrotated <- function(data, ...) efa(data, nfactors = 3, rotation = "none", output = "lavaan", se = "none", ...)
common <- function(fit) unname(tcrossprod(plain(lavInspect(fit, "std")$lambda)))
gls <- unrotated(as.data.frame(x), estimator = "GLS")

h <- smc(R)
for (step in 1:5000) { alpha_loadings <- sqrt(h) * leading((R - diag(9)) / sqrt(outer(h, h)) + diag(9), 3); h <- rowSums(alpha_loadings^2) }
# Kaiser's image factors are the leading part of the covariances of the variables' regressions on the others.
s <- 1 / sqrt(diag(solve(R)))
images <- sapply(1:9, function(j) fitted(lm(scale(x)[, j] ~ scale(x)[, -j])))
e <- eigen(R / outer(s, s))$vectors[, 1:3]
image_common <- outer(s, s) * (e %*% t(e) %*% (cov(images) / outer(s, s)) %*% e %*% t(e))

oblique <- oblimin(A, eps = 1e-8, maxit = 20000)
scored <- function(method) unname(factor.scores(x, plain(oblique$loadings), Phi = oblique$Phi, method = method)$scores[1:10, ])
weighted <- plain(oblique$loadings) / ml(3)$uniquenesses
omegas <- function(data, k, method) {
  o <- suppressMessages(omega(data, k, fm = method, plot = FALSE))
  list(loadings = abs(plain(o$schmid$sl[, 1:(k + 1)])), figures = unname(c(o$omega.tot, o$omega_h, o$ECV)))
}
fits <- t(sapply(1:4, function(k) {
  f <- ml(k); null <- cortest.bartlett(R, n)
  limit <- function(share) if (pchisq(f$STATISTIC, f$dof) < share) 0 else
    sqrt(uniroot(function(l) pchisq(f$STATISTIC, f$dof, l) - share, c(0, 1000), tol = 1e-12)$root / (f$dof * (n - 1)))
  p <- fa.stats(R, plain(f$loadings), n.obs = n, alpha = .1)
  unname(c(k, f$STATISTIC, f$dof, f$PVAL, limit(.95), limit(.05), min(p$CFI, 1), p$BIC, p$RMSEA[1:3], p$TLI))
}))

fiml <- efa(gaps, nfactors = 3, rotation = "oblimin", missing = "ml", output = "lavaan", information = "expected",
            rotation.args = list(row.weights = "none"))
standard <- standardizedSolution(fiml)
complete <- efa(as.data.frame(x), nfactors = 3, rotation = "oblimin", output = "lavaan", likelihood = "wishart",
                rotation.args = list(row.weights = "none"))
errors <- function(fit) { s <- standardizedSolution(fit); own <- s[s$op == "=~", ]
  list(loadings = matrix(own$est.std, 9), errors = matrix(own$se, 9), phi = sort(s$se[s$op == "~~" & s$lhs != s$rhs])) }

verbal <- x[, c(1, 4:6, 9)]
a <- alpha(verbal)
one <- factanal(verbal, 1, control = list(opt = list(factr = 1)))
halves <- function(first) { u <- rowSums(verbal[, first]); v <- rowSums(verbal[, -first]); r <- cor(u, v)
  c(r, 2 * r / (1 + r), 2 * (1 - (var(u) + var(v)) / var(u + v))) }
deviations <- apply(verbal, 2, sd)
m <- mardia(x, plot = FALSE)
chance <- replicate(4000, { r <- cor(matrix(rnorm(n * 9), n)); diag(r) <- smc(r); eigen(r, only.values = TRUE)$values })

write_entries(list(
  GLS = list(common = common(gls), psi = unname(diag(lavInspect(gls, "est")$theta) / diag(cov(x))),
             raw = unname(tcrossprod(plain(lavInspect(gls, "est")$lambda))), chisq = unname(fitMeasures(gls, "chisq"))),
  ALPHA = unname(tcrossprod(alpha_loadings)), psych_alpha = unname(tcrossprod(plain(fa(R, 3, fm = "alpha", rotate = "none")$loadings))),
  IMAGE = unname(image_common),
  rotations = list(
    "NUMBER=3 ROTATE=CF KAPPA=.2 NORM=NONE" = best(cfQ, A, kappa = .2),
    "NUMBER=3 ROTATE=CF KAPPA=.5 ORTHOGONAL" = best(cfT, A, kappa = .5, normalize = TRUE),
    "NUMBER=3 ROTATE=GEOMIN ORTHOGONAL NORM=NONE" = best(geominT, A),
    "ROTATE=TARGET TARGET=t ORTHOGONAL NORM=NONE" = best(targetT, A, Target = aim),
    "NUMBER=3 ROTATE=BIFACTOR NORM=NONE" = best(bifactorT, A),
    "NUMBER=3 ROTATE=BIFACTOR" = best(bifactorT, A, normalize = TRUE),
    "NUMBER=3 ROTATE=BIGEOMIN NORM=NONE" = best(bigeominT, A),
    "NUMBER=3 ROTATE=BIGEOMIN DELTA=.1 NORM=NONE" = best(bigeominT, A, delta = .1)
  ),
  schmid = list(ULS = omegas(x, 3, "minres"), MLA = omegas(x, 3, "ml")),
  harman = omegas(Harman74.cor$cov, 4, "ml"),
  scores = list(pattern = plain(oblique$loadings), TENBERGE = scored("tenBerge"),
                ANDERSON = unname((scale(x) %*% weighted %*% with(eigen(t(weighted) %*% R %*% weighted), vectors %*% diag(values^-.5) %*% t(vectors)))[1:10, ]),
                determinacy = unname(sqrt(attr(lavPredict(complete, rel = TRUE), "rel")[[1]]))),
  fits = fits,
  fiml = c(errors(fiml), list(
    fit = unname(fitMeasures(fiml, c("chisq", "df", "pvalue", "rmsea", "rmsea.ci.lower", "rmsea.ci.upper", "cfi", "tli"))),
    REGRESSION = unname(plain(lavPredict(fiml))[1:40, ]), BARTLETT = unname(plain(lavPredict(fiml, method = "Bartlett"))[1:40, ]),
    eigenvalues = eigen(lavCor(gaps, missing = "ml"))$values)),
  errors = errors(complete),
  reliability = list(
    scale = unname(c(a$total$raw_alpha, a$total$std.alpha, unlist(a$feldt[c("lower.ci", "upper.ci")]),
              sum(one$loadings * deviations)^2 / (sum(one$loadings * deviations)^2 + sum(one$uniquenesses * deviations^2)))),
    items = unname(cbind(a$item.stats$sd, a$item.stats$r.drop, a$alpha.drop$raw_alpha)),
    halves = rbind(halves(c(1, 3, 5)), halves(1:3)), pairwise = alpha(gaps[4:6])$total$raw_alpha),
  screen = list(mardia = c(m$b1p, m$b2p), distances = unname(mahalanobis(x, colMeans(x), cov(x))),
                skew = unname(cbind(skew(gaps, type = 2), kurtosi(gaps, type = 2)))),
  reduced = list(data = eigen(R - diag(1 - smc(R)))$values, chance = apply(chance, 1, quantile, .95))
), "publication")
