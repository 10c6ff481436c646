"""relucheck proves or refutes the claims of papers on ReLU networks. Each name is imported on first use."""

from typing import TYPE_CHECKING

from relunet.lazy import on_first_use

if TYPE_CHECKING:
    from relucheck.best_constant import Best as Best
    from relucheck.best_constant import best as best
    from relucheck.bounds import Bound as Bound
    from relucheck.claims import Control as Control
    from relucheck.claims import Evidence as Evidence
    from relucheck.claims import Paper as Paper
    from relucheck.claims import Section as Section
    from relucheck.errors import InputError as InputError
    from relucheck.exhibits import Plot as Plot
    from relucheck.exhibits import Polygon as Polygon
    from relucheck.exhibits import Series as Series
    from relucheck.exhibits import Table as Table
    from relucheck.experiments import Experiment as Experiment
    from relucheck.experiments import train as train
    from relucheck.extrema import Extremum as Extremum
    from relucheck.extrema import lipschitz as lipschitz
    from relucheck.extrema import maximum as maximum
    from relucheck.extrema import minimum as minimum
    from relucheck.formula import Formula as Formula
    from relucheck.formula import enclose as enclose
    from relucheck.kernel import Certificate as Certificate
    from relucheck.kernel import Verdict as Verdict
    from relucheck.pictures import diagram as diagram
    from relucheck.pictures import graph as graph
    from relucheck.pictures import linear_pieces as linear_pieces
    from relucheck.proving import Result as Result
    from relucheck.proving import prove as prove
    from relucheck.proving import replay as replay

_NAMES = {
    "best_constant": "Best best",
    "bounds": "Bound",
    "claims": "Control Evidence Paper Section",
    "errors": "InputError",
    "exhibits": "Plot Polygon Series Table",
    "experiments": "Experiment train",
    "formula": "Formula enclose",
    "kernel": "Certificate Verdict",
    "pictures": "diagram graph linear_pieces",
    "proving": "Result prove replay",
    "extrema": "Extremum lipschitz maximum minimum",
}

if not TYPE_CHECKING:
    __getattr__, __dir__, __all__ = on_first_use(__name__, _NAMES)
