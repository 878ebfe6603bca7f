# Writes tests/fixtures/labelled.sav, labelled.dta and haven.xpt. Run it from the top folder.
library(haven)
born <- as.Date(c("1990-01-01", "1959-12-31", NA, "2020-02-29"))
seen <- as.POSIXct(c("2020-01-02 03:04:05", NA, "1999-12-31 23:59:59", "2001-01-01 00:00:00"), tz = "UTC")
agreement <- c(Disagree = 1, Neutral = 2, Agree = 3)
write_sav(tibble::tibble(
  id = c(4, 3, 2, 1),
  sex = labelled(c(1, 2, 2, 1), c(Male = 1, Female = 2), label = "Sex"),
  q = labelled_spss(c(1, -9, 3, -8), c(agreement, Refused = -9), na_values = c(-9, -8), label = "I feel calm"),
  pay = labelled_spss(c(10, 997, 999, NA), na_range = c(990, Inf), label = "Größe des Lohns"),
  town = labelled_spss(c("B", "?", "Z", "B"), c(Bern = "B", Unknown = "?"), na_values = "?"),
  born = born, seen = seen
), "tests/fixtures/labelled.sav")
write_dta(tibble::tibble(
  id = c(4, 3, 2, 1),
  q = labelled(c(1, tagged_na("a"), NA, tagged_na("b")), c(agreement, Refused = tagged_na("a")), label = "I feel calm"),
  born = born, seen = seen
), "tests/fixtures/labelled.dta")
write_xpt(tibble::tibble(id = structure(c(4, 3, 2, 1), label = "Number"), born = born), "tests/fixtures/haven.xpt")
