# Writes one small table as SAS, SPSS and Stata files, in ../fixtures.
table <- data.frame(
  id = 1:4, score = c(0.1, NA, -2.5e10, 1 / 3), town = c("Z\u00fcrich", "", "two words", "007x"),
  a_rather_long_name = c(5, 6, NA, 8))
suppressWarnings(haven::write_sas(table, "../fixtures/haven.sas7bdat"))
haven::write_sav(table, "../fixtures/haven.sav")
haven::write_dta(table, "../fixtures/haven.dta")
