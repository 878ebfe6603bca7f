"""A new procedure has room beside the others, and the driver does the rest for it."""

import re
from dataclasses import dataclass

import numpy as np
import pytest

from interp import Session, api, procedures
from interp.commands.arguments import numeric_variables
from interp.declarations.catalog import DeclarationError
from interp.declarations.commands import SaveForms
from interp.declarations.options import Option
from interp.declarations.procedures import Listing, ModuleState, Procedure
from interp.model.data import names_of
from interp.model.matrix import Matrix
from interp.model.names import Names
from interp.model.results import Text
from interp.runtime.fit import WITH_DATA, CaseValues, Fit, Section
from interp.runtime.handlers import Action, Analysis, module_entry
from tests.reference import DOCS
from tests.support import close, make, refusal, said, saved


@dataclass
class Total(Fit):
    values: np.ndarray

    def sections(self):
        yield Section([Text("always")])
        yield Section([Text("at length")], "LONG")

    def saved(self, options):
        return CaseValues(Names(["RUNNING"]), self.values.cumsum(axis=1)) if "RUNNING" in options else self.kept()[0][1]

    def kept(self):
        return [("", Matrix.of(self.values.sum(), columns=["TOTAL"]))]


@Action("MODEL", "variable", subject="variables", example="")
def model(runtime, call):
    runtime.state.of_module = ModuleState(names_of(numeric_variables(runtime, call.arguments)))


@Analysis(
    "ESTIMATE",
    options=[Option("NAME", "", text="name")],
    saves=SaveForms([Option("RUNNING", ""), WITH_DATA]),
    example="",
)
def estimate(runtime, call):
    variables = [runtime.data.table.variable(name) for name in runtime.module_state(ModuleState).variables]
    return lambda group: Total(np.array(group.cases(variables).variables))


@pytest.fixture
def with_module(monkeypatch):
    def add(procedure, name="TOTALS", everywhere=()):
        listing = Listing(lambda: procedure, module_entry(name, ""), everywhere)
        monkeypatch.setattr(api.procedures, "LISTINGS", (*procedures.LISTINGS, listing))
        return Session()

    return add


def test_a_second_model_and_estimate_leave_factors_alone(with_module):
    session = with_module(Procedure("Totals", [model, estimate]))
    make("f.csv", "g,x,y\n1,1,2\n2,2,1\n1,4,4\n2,8,3\n")
    assert "Component loadings" in said(session.run("USE f\nFACTOR\nMODEL x y\nEST"))
    assert said(session.run("TOTALS\nMOD x\nEST")) == "always"
    assert "belongs to the FACTOR, TESTAT, REGRESS, GLM, ANOVA or TOTALS" in refusal(session, "EXIT\nESTIMATE")
    both = session.run("FOR i=1 TO 2\nIF i=1 THEN FACTOR ELSE TOTALS\nMODEL x y\nESTIMATE\nNEXT")
    assert said(both).count("always") == said(both).count("Component loadings") == 1


def test_the_driver_does_by_print_save_and_name(with_module):
    session = with_module(Procedure("Totals", [model, estimate]))
    make("f.csv", "g,x\n1,1\n2,2\n1,4\n2,8\n1,16\n")
    session.run("USE f\nSELECT x<10\nBY g\nTOTALS\nMODEL x\nPRINT LONG")
    assert said(session.run("ESTIMATE / NAME=m")).count("at length") == 2
    close([session["m(1)"], session["m(2)"]], [[[5]], [[10]]])
    close(saved(session, "", "ESTIMATE"), [[1, 5], [2, 10]])
    close(saved(session, "RUNNING DATA", "ESTIMATE"), [[1, 1, 1], [2, 2, 2], [1, 4, 5], [2, 8, 10], [1, 16, np.nan]])
    assert "cannot save LOADINGS" in refusal(session, "SAVE f2 / LOADINGS\nESTIMATE")
    assert "No one analysis saves" in refusal(session, "SAVE f2 / RUNNING PAIRS")


def test_a_name_that_is_taken_is_an_error_at_load(with_module):
    with pytest.raises(DeclarationError, match="Two commands are named MODEL"):
        with_module(Procedure("Twice", [model, model])).run("TOTALS")
    with pytest.raises(DeclarationError, match="Two commands are named MATCH"):
        with_module(Procedure("Taken"), "OTHER", everywhere=("MATCH",))


def test_a_procedure_is_loaded_only_when_it_is_used(sycrun):
    loaded = sycrun("-c", "USE usdata\nCORR\nSAVE r\nPEARSON", env={"PYTHONVERBOSE": "1"}).stderr
    assert [name for name in ("corr", "factor", "match") if f"import 'interp.procedures.{name}'" in loaded] == ["corr"]


def test_submit_can_echo_its_own_commands(session):
    make("steps.syc", "MAT inner=1")
    assert said(session.run("SUBMIT steps / ECHO\nMAT outer=1")) == "> MAT inner=1"


def test_the_manuals_recipe(with_module):
    names = {}
    exec(re.search(r"```python\n(.*?)```", (DOCS / "architecture.md").read_text(encoding="utf-8"), re.DOTALL)[1], names)
    session = with_module(names["PROCEDURE"], "SPREAD")
    session.data = {"x": [1, 5, 2], "g": [1, 1, 2]}
    close(saved(session, "", "BY g\nSPREAD\nESTIMATE"), [[1, 4], [2, 0]])
