# Makes ../fixtures/factor.json and ../fixtures/match.json. The bfi data come from psych.
source("pairing.R")

# One case: the MODEL and ESTIMATE lines to run on `file`, and what they must give.
case <- function(file, variables, method, k, rotation = NULL, n = NULL, missing = "LISTWISE", matrix = "CORR",
                 kaiser = TRUE) {
  x <- if (file == "bfi.csv") psych::bfi else read_sample(sub(".csv", "", file, fixed = TRUE))
  if (is.null(variables)) variables <- colnames(x)
  if (is.matrix(x)) R <- x[variables, variables] else {
    x <- as.matrix(x[variables])
    if (missing == "LISTWISE") x <- na.omit(x)
    R <- switch(matrix, CORR = cor(x, use = "pairwise"), COV = cov(x),
      POLYCHORIC = polychoric(x, correct = 0, smooth = FALSE, global = FALSE, progress = FALSE)$rho)
  }
  L <- extract(R, k, method)
  fit <- rotate(L, rotation %||% "NONE", kaiser = kaiser)
  options <- c(paste0("METHOD=", method), paste0("NUMBER=", k), missing, matrix,
               if (!is.null(n)) paste0("N=", n), if (!is.null(rotation)) paste0("ROTATE=", rotation),
               if (!kaiser) "NORM=NONE")
  case <- list(data = file, model = variables, options = paste(options, collapse = " "),
               tolerance = if (matrix == "POLYCHORIC") 1e-3 else 1e-4,
               eigenvalues = eigen(R)$values, communalities = unname(rowSums(L^2)),
               loadings = fit$pattern, phi = fit$phi)
  if (matrix == "CORR") {
    case$coefficients <- unname(solve(R, fit$pattern %*% fit$phi))
    case$kmo <- KMO(R)$MSA
  }
  if (method == "MLA" && missing == "LISTWISE") {
    f <- factanal(covmat = R, factors = k, n.obs = n %||% nrow(x), rotation = "none")
    case$chi_square <- unname(f$STATISTIC)
    case$df <- f$dof
  }
  case
}

write_cases <- function(cases, name)
  writeLines(c("[", paste(sapply(cases, json, 7), collapse = ",\n"), "]"), file.path("../fixtures", name))

holzinger <- read_sample("holzinger")
tests <- names(holzinger)[4:12]
items <- names(psych::bfi)[1:25]
write_cases(c(
  lapply(c("PCA", "IPA", "MLA"), function(m) case("youth.csv", NULL, m, 2, n = 305)),
  lapply(c("VARIMAX", "OBLIMIN"), function(r) case("youth.csv", NULL, "PCA", 2, r, n = 305)),
  lapply(c("VARIMAX", "QUARTIMAX", "EQUAMAX", "OBLIMIN", "PROMAX", "GEOMIN"),
         function(r) case("harman24.csv", NULL, "MLA", 4, r, n = 145)),
  list(case("harman24.csv", NULL, "ULS", 4, "OBLIMIN", n = 145, kaiser = FALSE),
       case("holzinger.csv", tests, "MLA", 3, "OBLIMIN"),
       case("holzinger.csv", tests, "PCA", 3, "VARIMAX", matrix = "COV"),
       case("bfi.csv", items, "MLA", 5, "OBLIMIN"),
       case("bfi.csv", items, "IPA", 5, "VARIMAX", missing = "PAIRWISE"),
       case("bfi.csv", items, "ULS", 5, "OBLIMIN", matrix = "POLYCHORIC"))), "factor.json")

fits <- lapply(split(holzinger[tests], holzinger[[1]]), function(x) rotate(extract(cor(x), 3, "MLA"), "OBLIMIN")$pattern)
a <- fits[["Grant-White"]]
b <- fits[["Pasteur"]]
phi <- unname(factor.congruence(a, b, digits = 12))
turned <- with(svd(crossprod(b, a)), b %*% u %*% t(v))
write_cases(list(list(
  about = "holzinger, MLA NUMBER=3 ROTATE=OBLIMIN: a is Grant-White, b is Pasteur", a = a, b = b, congruence = phi,
  partner = best_partners(phi), procrustes_congruence = diag(cosines(a, turned)))), "match.json")
