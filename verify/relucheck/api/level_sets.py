"""The set {x : R(x) = 1} of a network on the unit square, exactly."""

from flint import fmpq

from relucheck.base.errors import InputError
from relucheck.kernel.arithmetic.cells import boxes, linear_cells, row_of, unit
from relucheck.kernel.arithmetic.hinge_forms import Forms
from relucheck.kernel.choices import Choices
from relucheck.language import parse
from relucheck.language.expr import var
from relucheck.language.values import scalar
from relucheck.provers.choosing import Chooser
from relunet.network import Network

Corners = tuple[tuple[fmpq, fmpq], ...]


def level_set(network: Network) -> list[Corners]:
    """Closed convex polygons, by their corners anticlockwise, whose union is the set. No two share an inner point.

    A piece with fewer than three corners is a segment or a point.
    """
    if (network.inputs, network.outputs) != (2, 1):
        raise InputError(f"this needs a network with two inputs and one output, got {network.architecture}")
    side = (fmpq(0), fmpq(1))
    forms = Forms({var(f"x[{i}]"): side for i in range(2)})
    axes = [next(iter(forms.of(var(f"x[{i}]")))) for i in range(2)]
    form = forms.folded(forms.of(scalar(parse("x in R^2 => true", {"N": network}).read("N(x)"))))
    pieces = []
    for cell, rows in linear_cells(forms, axes, [form], next(boxes([side, side])), Choices(Chooser())):
        gap = row_of(form, rows) - unit(2, 0)
        if (above := cell.where(gap)) and (level := above.where(-gap)):
            (x, y), *others = sorted((x, y) for _, x, y in level.rays)
            others.sort(key=lambda p: (p[0] == x, (p[1] - y) / ((p[0] - x) or 1)))
            pieces.append(((x, y), *others))
    return list(dict.fromkeys(pieces))
