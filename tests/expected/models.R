# The general linear model, t tests, tables and distances, for pupils.csv.
source("common.R")
suppressMessages({library(car); library(emmeans)})
options(contrasts = c("contr.sum", "contr.poly"))
all <- within(read_pupils(), { A <- factor(C1); B <- factor(B2); C <- factor(B4); S <- factor(`SCHOOL$`) })
all$E <- factor(seq_len(nrow(all)) %% 3)
all$F <- factor(seq_len(nrow(all)) %/% 3 %% 2)
balanced <- all[1:300, ]
repeated <- all[rep(seq_len(nrow(all)), all$COUNT), ]
rows <- function(fit, terms) {
  a <- Anova(fit, type = 3)[c(terms, "Residuals"), ]
  unname(cbind(a[["Sum Sq"]], a$Df, a[["F value"]], a[["Pr(>F)"]]))
}
means <- function(fit, ...) unname(as.matrix(suppressMessages(as.data.frame(emmeans(fit, ...))[c("emmean", "SE", "lower.CL", "upper.CL")])))
model <- function(formula, data, terms, by, ...) {
  fit <- do.call(lm, list(formula, data = data, ...))
  list(anova = rows(fit, terms), means = means(fit, by), r2 = summary(fit)$r.squared)
}
two_way <- lm(X6 ~ A * S, all)
ancova <- lm(G6 ~ A * S + X5, all)
post <- function(adjust) unname(as.matrix(suppressMessages(as.data.frame(
  summary(pairs(emmeans(ancova, "A"), adjust = adjust), infer = TRUE))[c("estimate", "SE", "t.ratio", "p.value", "lower.CL", "upper.CL")])))
contrasted <- function(...) unname(as.matrix(suppressMessages(as.data.frame(
  summary(contrast(emmeans(ancova, "A"), ...), infer = TRUE))[c("estimate", "SE", "t.ratio", "p.value", "lower.CL", "upper.CL")])))
several <- Anova(lm(cbind(X4, X5, X6) ~ A + S + X1, all), type = 3)
multivariate <- do.call(rbind, lapply(c("A", "S", "X1"), function(term) {
  roots <- Re(eigen(solve(several$SSPE, several$SSP[[term]]))$values)
  t(sapply(list(stats:::Wilks, stats:::Pillai, stats:::HL), function(f) f(roots, several$df[[term]], several$error.df)))
}))
dummy <- lm(X6 ~ A + X5, all, contrasts = list(A = "contr.SAS"))
levene <- function(centre) unname(unlist(leveneTest(X6 ~ A * S, all, center = centre)[1, 2:3]))
nested <- rows(lm(X6 ~ S + S:A, all), c("S", "S:A"))
student <- function(...) { t <- t.test(...); unname(c(t$statistic, t$parameter, t$p.value, t$conf.int)) }
pooled_sd <- sigma(lm(G6 ~ S, all))
crossed <- function(counts) {
  test <- chisq.test(counts, correct = FALSE)
  list(counts = unname(unclass(counts)), expected = unname(test$expected), figures = unname(c(
    test$statistic, test$parameter, test$p.value, MASS::loglm(~ 1 + 2, counts)$lrt,
    if (length(counts) == 4) fisher.test(counts)$p.value else NA, sqrt(test$statistic / sum(counts) / (min(dim(counts)) - 1)))))
}
gamma <- function(x, y) { s <- sign(outer(x, x, "-") * outer(y, y, "-")); sum(s, na.rm = TRUE) / sum(abs(s), na.rm = TRUE) }
gaps <- t(as.matrix(all[c("G1", "G2", "G3")]))
write_entries(list(
  balanced = model(X6 ~ E * F, balanced, c("E", "F", "E:F"), c("F", "E")),
  unbalanced = model(X6 ~ A * S, all, c("A", "S", "A:S"), "A"),
  three_way = model(X6 ~ B * C * S, all, c("B", "C", "S", "B:C", "B:S", "C:S", "B:C:S"), c("S", "B")),
  covariance = model(G6 ~ A * S + X5, all, c("A", "S", "A:S", "X5"), "S"),
  slopes = model(X6 ~ A * X5, all, c("A", "X5", "A:X5"), "A"),
  own_slopes = model(X6 ~ A + A:X5, all, c("A", "A:X5"), "A"),
  nested = model(X6 ~ S + S:A, all, c("S", "S:A"), "S"),
  counted = model(G6 ~ A * S + X5, repeated, c("A", "S", "A:S", "X5"), "A"),
  weighted = model(X6 ~ A * S, all[all$MASS > 0, ], c("A", "S", "A:S"), "A", weights = all$MASS[all$MASS > 0]),
  coefficients = unname(coef(summary(two_way))), dummy = unname(coef(summary(dummy))),
  by_case = unname(cbind(fitted(ancova), resid(ancova), hatvalues(ancova))[1:20, ]),
  levene = rbind(levene(mean), levene(median)), multivariate = multivariate,
  post = list(TUKEY = post("tukey"), BONF = post("bonferroni"), SCHEFFE = post("scheffe"), LSD = post("none")),
  contrast = contrasted(list(c(1, 1, -1, -1), c(0, 1, 0, -1))), polynomial = contrasted(as.data.frame(contr.poly(4))),
  joint = suppressMessages(unname(unlist(test(contrast(emmeans(ancova, "A"), list(c(1, 1, -1, -1), c(0, 1, 0, -1))), joint = TRUE)[c("df1", "F.ratio")]))),
  against_nested = pf(nested[1, 1] / (nested[2, 1] / nested[2, 2]), 1, nested[2, 2], lower.tail = FALSE),
  t = list(groups = rbind(student(G6 ~ S, all), student(G6 ~ S, all, var.equal = TRUE)),
           counted = rbind(student(G6 ~ S, repeated), student(G6 ~ S, repeated, var.equal = TRUE)),
           paired = student(all$G1, all$G2, paired = TRUE), one = student(all$G1, mu = 5, conf.level = .99),
           d = unname(-diff(tapply(all$G6, all$S, mean, na.rm = TRUE)) / pooled_sd)),
  tables = list("c1 * c2" = crossed(table(all$C1, all$C2)), "b1 * b4" = crossed(table(all$B1, all$B4))),
  counted_table = crossed(table(repeated$B1, repeated$B4)),
  distances = list(EUCLIDEAN = c(dist(gaps) / sqrt(ncol(gaps))), CITY = c(dist(gaps, "manhattan") / ncol(gaps))),
  gamma = c(gamma(all$C1, all$C2), gamma(all$G1, all$G2), gamma(repeated$G1, repeated$G2))
), "models")
