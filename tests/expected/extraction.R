# How many factors are kept, where an extraction stops, and what SMOOTH changes.
source("common.R")
set.seed(1)
pupils <- read_pupils()
tests <- as.matrix(pupils[paste0("X", 1:9)])
harman <- read_sample("harman24")
youth <- read_sample("youth")

map <- c(mean(harman[lower.tri(harman)]^2), vss(harman, 8, n.obs = 145, plot = FALSE, rotate = "none")$map)

by_chance <- function(draw) apply(replicate(40000, eigen(draw(), TRUE, TRUE)$values), 1, quantile, 0.95)
noise <- function(n, p) matrix(rnorm(n * p), n)
parallel <- list(
  `USE youth\nESTIMATE / N=40` = by_chance(function() cor(noise(40, 8))),
  `MODEL x1..x9\nESTIMATE / COV` = by_chance(function() cor(noise(301, 9)) * tcrossprod(apply(tests, 2, sd))),
  `MODEL x1..x9\nWEIGHT mass\nESTIMATE /` = by_chance(function() cov.wt(noise(301, 9), pupils$MASS, TRUE)$cor))

# How the first percentile scatters when it rests on only 20 draws.
firsts <- replicate(2000, quantile(replicate(20, eigen(cor(noise(40, 8)), TRUE, TRUE)$values[1]), 0.95))
few_draws <- list(mean = mean(firsts), sd = sd(firsts))

stopped <- function(...) {
  L <- principal_axes(youth, 2, ...)
  list(loadings = with_usual_signs(L), iterations = attr(L, "iterations"))
}
start <- (1 - 2 / (2 * 8)) / diag(solve(youth))
stops <- list(
  `METHOD=IPA ITER=2` = stopped(most = 2),
  `METHOD=IPA ITER=5` = stopped(most = 5),
  `METHOD=IPA CONV=.01` = stopped(change = 0.01),
  `METHOD=IPA CONV=.001 ITER=25` = stopped(change = 0.001, most = 25),
  `METHOD=ULS ITER=1` = stopped(most = 1),
  `METHOD=ULS CONV=.5` = stopped(most = 1),
  `METHOD=MLA ITER=1` = list(loadings = unname(with_usual_signs(loadings_given(youth, start, 2))), iterations = 1))

# With nine factors, factanal's usual start ends at a worse optimum than other starts do.
fit <- function(...) unname(factanal(covmat = harman, factors = 9, n.obs = 145, ...)$STATISTIC)
optima <- list(usual = fit(), best = min(replicate(40, tryCatch(fit(start = cbind(runif(24, 0.1, 0.9))), error = \(e) Inf))))

improper <- matrix(c(1, .8, .7, .1, .8, 1, -.3, .4, .7, -.3, 1, .2, .1, .4, .2, 1), 4)
e <- eigen(improper)
smoothed <- cov2cor(e$vectors %*% diag(pmax(e$values, 1e-4)) %*% t(e$vectors))
stopifnot(abs(smoothed - suppressWarnings(cor.smooth(improper))) < 1e-3)

write_entries(list(
  roots = list(CORR = eigen(cor(tests))$values, COV = eigen(cov(tests))$values),
  map = map, parallel = parallel, few_draws = few_draws, stops = stops, optima = optima,
  smooth = list(given = improper, least = min(e$values),
                smoothed = lower(smoothed), change = max(abs(smoothed - improper)))), "extraction")
