# The numbers in graphs, for pupils.csv. FREQUENCY is checked on cases that are repeated.
source("common.R")
d <- read_pupils()
repeated <- d[rep(seq_len(nrow(d)), d$COUNT), ]
weighted <- d[d$MASS > 0, ]
stops <- function(x) seq(min(x), max(x), length.out = 101)
curve_of <- function(formula, data, w = NULL) {
  data$w <- if (is.null(w)) 1 else w
  unname(predict(lm(formula, data, weights = w), data.frame(X4 = stops(data$X4))))
}
smooth <- function(data, f) { s <- lowess(data$X4, data$X6, f = f, delta = 0); s$y[!duplicated(s$x)] }
nearby <- function(data, at, tension) {
  offsets <- sweep(sweep(as.matrix(data[names(at)]), 2, unlist(at)), 2, 3 * tension * sapply(data[names(at)], sd), "/")
  terms <- polym(offsets[, 1], degree = 2, raw = TRUE)
  if (ncol(offsets) == 2) terms <- polym(offsets[, 1], offsets[, 2], degree = 2, raw = TRUE)
  unname(coef(lm(data$X6 ~ terms, weights = (1 + rowSums(offsets^2))^-4))[1])
}
outline <- function(data, level) {
  e <- car::dataEllipse(data$X4, data$X6, levels = level, draw = FALSE, segments = 20000)
  c(range(e[, 1]), range(e[, 2]), range(e[, 1] - e[, 2]))
}
boxes <- function(x, group) unname(lapply(split(x, group), function(own) {
  b <- boxplot.stats(own); list(stats = b$stats, out = I(sort(unique(b$out))))
}))
counts <- function(x, edges) hist(x, edges, right = FALSE, plot = FALSE)$counts
by_value <- function(x, group, f) unname(c(tapply(x, group, f, na.rm = TRUE)))
se <- function(x, ...) sd(x, ...) / sqrt(sum(!is.na(x)))
of_cases <- function(data) list(
  linear = curve_of(X6 ~ X4, data), quad = curve_of(X6 ~ X4 + I(X4^2), data),
  lowess = smooth(data, .5), stiff = smooth(data, .9), limp = smooth(data, .2),
  dwls = sapply(stops(data$X4), function(x) nearby(data, list(X4 = x), .5)),
  ellipse = outline(data, .6827), wide = outline(data, .95),
  bins = counts(data$X1, seq(0, 9, .75)), boxes = boxes(data$X6, data$C1),
  normal = list(x = sort(data$X1), y = qnorm(ppoints(nrow(data)))),
  counts = unname(c(table(data$C1))), means = by_value(data$G6, data$C1, mean), errors = by_value(data$G6, data$C1, se)
)
at <- seq(0.5, 9, length.out = 201)
quartiles <- quantile(d$X1, c(.25, .75), type = 2)
bandwidth <- .9 * min(sd(d$X1), diff(quartiles) / 1.34) * nrow(d)^-.2
components <- prcomp(d[paste0("X", 1:9)], scale. = TRUE)
loadings <- with_usual_signs(components$rotation[, 1:3] %*% diag(components$sdev[1:3]))
signs <- sign(colSums(loadings * components$rotation[, 1:3]))
positive <- d[d$X4 > 0, ]
write_entries(list(
  plain = of_cases(d), frequency = of_cases(repeated),
  weight = list(
    linear = curve_of(X6 ~ X4, weighted, weighted$MASS), quad = curve_of(X6 ~ X4 + I(X4^2), weighted, weighted$MASS),
    bins = unname(c(xtabs(MASS ~ cut(X1, seq(0, 9, .75), right = FALSE), d))),
    means = unname(sapply(split(d, d$C1), function(own) weighted.mean(own$G6, own$MASS, na.rm = TRUE)))
  ),
  usual_bins = counts(d$X1, seq(.5, 9, .5)),
  normal_curve = nrow(d) * .5 * dnorm(at, mean(d$X1), sd(d$X1)),
  kernel = nrow(d) * .5 * sapply(at, function(x) mean(dnorm(x, d$X1, bandwidth))),
  few_scores = qnorm(ppoints(7)),
  logarithmic = unname(10^predict(lm(log10(X6) ~ log10(X4), positive), data.frame(X4 = range(positive$X4)))),
  plane = unname(coef(lm(X6 ~ X4 + X5, d))),
  surface = sapply(list(c(2, 3), c(3, 4.5), c(4.5, 6)), function(p) nearby(d, list(X4 = p[1], X5 = p[2]), .5)),
  biplot = list(loadings = unname(loadings), scores = unname(scale(components$x[, 1:3]) %*% diag(signs))[1:20, ])
), "graphs")
