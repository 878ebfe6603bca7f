# MATCH / INVARIANCE by lavaan: the four models, score tests and factor means on the holzinger sample.
source("common.R")
suppressMessages(library(lavaan))
pupils <- read_sample("holzinger")
tests <- names(pupils)[4:12]
pupils$SCHOOL <- pupils[["SCHOOL$"]]
pupils$BAND <- 1 + (pupils$AGE > 12) + (pupils$AGE > 13)
EQUAL <- list("", "loadings", c("loadings", "intercepts"), c("loadings", "intercepts", "residuals"))

exploratory <- function(equal, by, k, weights = "kaiser", standardised = TRUE) {
  model <- paste(paste0('efa("a")*f', 1:k, collapse = " + "), "=~", paste(tests, collapse = " + "))
  cfa(model, pupils[order(pupils[[by]]), ], group = by, group.equal = equal, rotation = "oblimin",
      rotation.args = list(row.weights = weights, std.ov = standardised))
}

# The same models with a marker variable for each factor, in which group.partial frees just what it names.
with_markers <- function(equal, by, free) {
  markers <- c("VISUAL", "PARAGRAPH", "COUNTING")
  others <- paste(setdiff(tests, markers), collapse = " + ")
  partial <- c(outer(paste0("f", 1:3, "=~"), free, paste0), paste0(free, "~1"), paste0(free, "~~", free))
  cfa(paste0("f", 1:3, " =~ ", markers, " + ", others), pupils[order(pupils[[by]]), ], group = by,
      group.equal = equal, group.partial = if (length(free)) partial else "")
}

measures <- function(fits) t(sapply(fits, function(fit) unname(fitMeasures(fit, c("chisq", "df", "cfi", "rmsea", "pvalue")))))

# For each variable, the score test for releasing its loadings ("=~"), unless it is a marker, or its intercept ("~1").
score_tests <- function(fit, op) {
  table <- parTable(fit)
  tied <- table[match(table$lhs[table$op == "=="], table$plabel), ]
  variable <- if (op == "=~") tied$rhs else tied$lhs
  sapply(unique(variable[tied$op == op]), simplify = FALSE,
         function(name) lavTestScore(fit, release = which(tied$op == op & variable == name))$test$X2)
}

# Factors are in the order of the variable that loads most on them, with that loading positive.
means <- function(fit) {
  L <- lavInspect(fit, "std")[[1]]$lambda
  top <- apply(abs(L), 2, which.max)
  found <- subset(parameterEstimates(fit), op == "~1" & lhs %in% colnames(L) & group > 1)
  by_group <- function(values) matrix(values, ncol = ncol(L), byrow = TRUE)[, order(top), drop = FALSE]
  list(means = by_group(found$est * sign(L[cbind(top, seq_along(top))])), errors = by_group(found$se))
}

grouped <- function(by, k = 3) {
  fits <- lapply(EQUAL, exploratory, by, k)
  c(list(fit = measures(fits), p_diff = do.call(lavTestLRT, unname(fits))[-1, "Pr(>Chisq)"]), means(fits[[3]]))
}
blamed <- function(by) list(loadings = score_tests(with_markers(EQUAL[[2]], by, NULL), "=~"),
                            intercept = score_tests(with_markers(EQUAL[[3]], by, NULL), "~1"))

write_entries(list(
  school = grouped("SCHOOL"),
  band = grouped("BAND"),
  raw = means(exploratory(EQUAL[[3]], "SCHOOL", 3, "none", FALSE)),
  one_factor = grouped("SCHOOL", 1),
  school_free = list(fit = measures(lapply(EQUAL, with_markers, "SCHOOL", c("LOZENGES", "ADDITION")))),
  school_blame = blamed("SCHOOL"),
  band_blame = blamed("BAND")
), "invariance", I(8))
