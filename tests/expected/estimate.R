# Everything that ESTIMATE prints at PRINT LONG, and everything that it saves.
source("common.R")
pupils <- read_pupils()
SCORED <- 12  # Scores are kept for so many of the first cases.

test_of <- function(R, n) with(cortest.bartlett(R, n), list(chi_square = chisq, df = df, p = p.value))

fit_of <- function(S, L, method, n) {
  fit <- list(RMSR = sqrt(mean((S - tcrossprod(L))[lower.tri(S)]^2)))
  if (method != "MLA") return(fit)
  model <- likeliest(S, ncol(L), n.obs = n)
  chi <- unname(model$STATISTIC)
  null <- with(test_of(cov2cor(S), n), chi_square / df)
  c(fit, list(`Chi-square` = chi, df = model$dof, p = unname(model$PVAL),
              RMSEA = sqrt(max(chi / model$dof - 1, 0) / (n - 1)),
              TLI = (null - chi / model$dof) / (null - 1), BIC = chi - model$dof * log(n)))
}

# `z` holds the standardised or centred values of the first cases.
figures <- function(S, n, method, k, rotation, z = NULL) {
  S <- unname(S)
  R <- (cov2cor(S) + t(cov2cor(S))) / 2  # KMO takes a matrix that is not exactly symmetric for cases.
  L <- extract(S, k, method)
  rotated <- rotate(L, rotation)
  P <- rotated$pattern
  uniqueness <- diag(S) - rowSums(L^2)
  adequacy <- KMO(R)
  anti_image <- `diag<-`(cov2cor(solve(R)), adequacy$MSAi)
  regression <- solve(S, P %*% rotated$phi)
  variances <- list(colSums(L^2))
  if (rotation != "NONE") variances[[2]] <- diag(rotated$phi %*% crossprod(P))
  vectors <- sweep(L, 2, sqrt(colSums(L^2)), "/")
  saved <- list(LOADINGS = t(P), STRUCTURE = t(P %*% rotated$phi), COEF = t(regression), VECTORS = t(vectors),
                PHI = rotated$phi, EIGENVALUES = eigen(S)$values)
  if (method != "PCA") {
    bartlett <- (P / uniqueness) %*% solve(crossprod(P / uniqueness, P))
    saved$`COEF SCORES=BARTLETT` <- t(bartlett)
  }
  if (!is.null(z)) {
    saved$SCORES <- z %*% regression
    saved$RESID <- z - saved$SCORES %*% t(P)
    if (method == "PCA") saved$PC <- z %*% vectors else {
      saved$`SCORES=BARTLETT` <- z %*% bartlett
      saved$`RESID SCORES=BARTLETT` <- z - z %*% bartlett %*% t(P)
    }
  }
  list(n = n, method = method, rotation = rotation, matrix = lower(S), bound = norm(S, "I"), kmo = adequacy$MSA,
       equal_roots = test_of(R, n + 1), bartlett = test_of(R, n), anti_image = lower(anti_image), unrotated = L,
       communalities = rowSums(L^2), uniquenesses = uniqueness, variances = variances,
       percentages = lapply(variances, function(v) 100 * v / sum(diag(S))), fit = fit_of(S, L, method, n),
       residuals = lower(S - tcrossprod(L)), saved = lapply(saved, unname))
}

of_cases <- function(variables, method, k, rotation, option = "CORR", setting = "") {
  all <- x <- as.matrix(pupils[variables])
  rows <- if (setting == "SELECT CASE<=40") 1:40 else 1:nrow(x)
  if (setting == "FREQUENCY count") {
    rows <- rep(rows, pupils$COUNT)
    all[pupils$COUNT == 0, ] <- NA
  }
  if (option != "PAIRWISE") rows <- rows[complete.cases(x[rows, ])]
  x <- x[rows, ]
  n <- min(crossprod(!is.na(x)))
  centre <- colMeans(x, na.rm = TRUE)
  V <- cov(x, use = "pairwise")
  S <- switch(option, COV = V, POLYCHORIC = polychorics(x), cor(x, use = "pairwise"))
  if (setting == "WEIGHT mass") {
    weighted <- cov.wt(x, pupils$MASS[rows], method = "ML")
    centre <- weighted$center
    V <- weighted$cov * n / (n - 1)
    S <- if (option == "COV") V else cov2cor(V)
  }
  z <- scale(all[1:SCORED, ], centre, if (option == "COV") FALSE else sqrt(diag(V)))
  z[!complete.cases(z), ] <- NA
  c(list(before = paste0(setting, "\nMODEL ", paste(variables, collapse = " ")),
         options = sprintf("METHOD=%s NUMBER=%d ROTATE=%s %s", method, k, rotation, option)),
    figures(S, n, method, k, rotation, z[, ]))
}

X <- paste0("X", 1:9); G <- paste0("G", 1:9); C <- paste0("C", 1:9)
cases <- list(
  components = of_cases(X, "PCA", 3, "NONE"),
  `oblique components` = of_cases(G, "PCA", 3, "OBLIMIN"),
  `components of covariances` = of_cases(X, "PCA", 2, "VARIMAX", "COV"),
  `barely related variables` = of_cases(c("X2", "X5", "X7", "X3"), "PCA", 2, "QUARTIMAX", setting = "SELECT CASE<=40"),
  likelihood = of_cases(X, "MLA", 3, "OBLIMIN"),
  `likelihood that fits badly` = of_cases(G, "MLA", 2, "VARIMAX"),
  `likelihood that fits well` = of_cases(X[1:6], "MLA", 2, "NONE"),
  `likelihood of covariances` = of_cases(X, "MLA", 3, "PROMAX", "COV"),
  frequencies = of_cases(G, "MLA", 3, "GEOMIN", setting = "FREQUENCY count"),
  `pairwise axes` = of_cases(G, "IPA", 3, "VARIMAX", "PAIRWISE"),
  `polychoric least squares` = of_cases(C, "ULS", 3, "OBLIMIN", "POLYCHORIC"),
  `weighted covariances` = of_cases(G, "ULS", 3, "EQUAMAX", "COV", "WEIGHT mass"),
  `matrix with another N` = c(
    list(before = "USE youth", options = "METHOD=MLA NUMBER=2 ROTATE=OBLIMIN N=60"),
    figures(read_sample("youth"), 60, "MLA", 2, "OBLIMIN")))

# The formulas above give what factanal and psych give.
plain <- cases$`likelihood that fits well`
for (kind in c("regression", "Bartlett")) {
  theirs <- factanal(pupils[X[1:6]], 2, rotation = "none", scores = kind)$scores[1:SCORED, ]
  stopifnot(abs(abs(theirs) - abs(plain$saved[[if (kind == "Bartlett") "SCORES=BARTLETT" else "SCORES"]])) < 1e-3)
}
theirs <- fa(pupils[X], 3, fm = "ml", rotate = "none")
with(cases$likelihood$fit, stopifnot(abs(c(RMSR - theirs$rms, BIC - theirs$BIC, TLI - theirs$TLI)) < 1e-3))

write_entries(cases, "estimate", I(8))
