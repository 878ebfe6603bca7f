# Rotations at settings other than their defaults, by GPArotation and stats::promax.
source("common.R")
L <- extract(cor(read_pupils()[paste0("X", 1:9)]), 3, "MLA")
target <- ifelse(diag(3)[rep(1:3, each = 3), ] == 1, NA, 0)
target[9, 1] <- 0.3
target[4, 2] <- 0.8

settings <- list(
  `ORTHOMAX` = list("ORTHOMAX"),
  `ORTHOMAX GAMMA=0` = list("ORTHOMAX", 0),
  `ORTHOMAX GAMMA=.4` = list("ORTHOMAX", 0.4),
  `ORTHOMAX GAMMA=3` = list("ORTHOMAX", 3),
  `OBLIMIN GAMMA=-1` = list("OBLIMIN", -1),
  `OBLIMIN GAMMA=.3` = list("OBLIMIN", 0.3),
  `GEOMIN DELTA=.002` = list("GEOMIN", 0.002),
  `GEOMIN DELTA=.5` = list("GEOMIN", 0.5),
  `PROMAX POWER=2` = list("PROMAX", 2),
  `PROMAX POWER=3` = list("PROMAX", 3),
  `PROMAX POWER=5.5` = list("PROMAX", 5.5),
  `TARGET TARGET=t` = list("TARGET", target),
  VARIMAX = list("VARIMAX"), QUARTIMAX = list("QUARTIMAX"), EQUAMAX = list("EQUAMAX"))
cases <- list()
for (options in names(settings)) for (norm in c("KAISER", "NONE"))
  cases[[paste0("ROTATE=", options, " NORM=", norm)]] <-
    do.call(rotate, c(list(L), settings[[options]], kaiser = norm == "KAISER", starts = 30))

# Here the unrotated position leads to another optimum than the best.
harman <- extract(read_sample("harman24"), 4, "PCA")
starts <- list(`1` = rotate(harman, "GEOMIN", starts = 0)$pattern, `60` = rotate(harman, "GEOMIN", starts = 60)$pattern)
stopifnot(max(abs(starts[[1]] - starts[[2]])) > 0.05)

write_entries(c(cases, list(target = target, starts = starts)), "rotations", 7)
