# What foreign::read.systat reads in a file of ours, and the digest of that file. It needs sycrun on the PATH.
source("common.R")
options(warn = 2)  # R must read the file without a warning.

commands <- c("USE usdata", "LET a_rather_long_name=wine", "IF CASE=2 THEN LET wine=.", "DSAVE f")
here <- setwd(tempdir())
stopifnot(system2("sycrun", input = commands) == 0)
d <- foreign::read.systat("f.syd")
md5 <- unname(tools::md5sum("f.syd"))
setwd(here)

write_entries(list(commands = commands, md5 = md5, shape = dim(d), wine = d$WINE[1:2],
                   state_33 = as.character(d$STATE.[33])), "systat", I(7))
