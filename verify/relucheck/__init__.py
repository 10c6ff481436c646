"""relucheck proves or refutes the claims of papers on ReLU networks. Each name is imported on first use."""

from typing import TYPE_CHECKING

from relunet.lazy import on_first_use

if TYPE_CHECKING:
    from relucheck.api.best_constant import Best as Best
    from relucheck.api.best_constant import best as best
    from relucheck.api.construction import Construction as Construction
    from relucheck.api.enclosures import Extremum as Extremum
    from relucheck.api.extrema import lipschitz as lipschitz
    from relucheck.api.extrema import maximum as maximum
    from relucheck.api.extrema import minimum as minimum
    from relucheck.api.formula import Formula as Formula
    from relucheck.api.formula import enclose as enclose
    from relucheck.api.pictures import diagram as diagram
    from relucheck.api.pictures import graph as graph
    from relucheck.api.pictures import linear_pieces as linear_pieces
    from relucheck.api.proving import Result as Result
    from relucheck.api.proving import prove as prove
    from relucheck.api.replaying import replay as replay
    from relucheck.base.errors import InputError as InputError
    from relucheck.base.exhibits import Plot as Plot
    from relucheck.base.exhibits import Polygon as Polygon
    from relucheck.base.exhibits import Series as Series
    from relucheck.base.exhibits import Table as Table
    from relucheck.bounds import Bound as Bound
    from relucheck.bounds import Training as Training
    from relucheck.claims import Control as Control
    from relucheck.claims import Evidence as Evidence
    from relucheck.claims import Paper as Paper
    from relucheck.claims import Section as Section
    from relucheck.claims.document import Document as Document
    from relucheck.experiments import Experiment as Experiment
    from relucheck.experiments import train as train
    from relucheck.kernel import Certificate as Certificate
    from relucheck.kernel import Verdict as Verdict
    from relucheck.language.given import Premise as Premise

_NAMES = {
    "api.best_constant": "Best best",
    "api.construction": "Construction",
    "bounds": "Bound Training",
    "claims": "Control Evidence Paper Section",
    "claims.document": "Document",
    "base.errors": "InputError",
    "base.exhibits": "Plot Polygon Series Table",
    "experiments": "Experiment train",
    "api.formula": "Formula enclose",
    "kernel": "Certificate Verdict",
    "language.given": "Premise",
    "api.pictures": "diagram graph linear_pieces",
    "api.proving": "Result prove",
    "api.replaying": "replay",
    "api.enclosures": "Extremum",
    "api.extrema": "lipschitz maximum minimum",
}

if not TYPE_CHECKING:
    __getattr__, __dir__, __all__ = on_first_use(__name__, _NAMES)
