"""Which bounds an experiment is held against. A name is only looked up: no name loads a file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from relucheck.base.errors import InputError
from relucheck.bounds import Bound, Training, catalogue, find
from relucheck.bounds.lookup import NoSuchBound
from relucheck.bounds.parameters import plainly_named
from relucheck.experiments.application import APPROXIMATION, NotApplicable, applied, training_of
from relucheck.experiments.settings import Experiment, NamedBound


@dataclass(frozen=True)
class Chosen:
    """The bounds to compare with, and for each name that was asked for, those that it stands for."""

    bounds: Sequence[Bound]
    asked: Mapping[str, Sequence[Bound]]

    def check(self, experiment: Experiment) -> None:
        """Finds before any training what `require_applicable` would find after it, and faults in the declarations."""
        self.require_applicable(lambda bound: _obstacle(bound, experiment))

    def require_applicable(self, obstacle: Callable[[Bound], str | None]) -> None:
        """Refuses a name of which no bound applies at any setting: agreeing with nothing must not count as a pass."""
        for name, bounds in self.asked.items():
            reasons = {bound.id: obstacle(bound) for bound in bounds}
            if None not in reasons.values():
                listed = "".join(f"\n  {id}: {reason}" for id, reason in reasons.items())
                raise InputError(f"{name} does not apply to these settings:{listed}")


def choose(wanted: Iterable[Bound | NamedBound | str], papers: Sequence[Any] = ()) -> Chosen:
    """A name stands for a bound, or for all bounds on training under it, such as those of a paper.

    Without any name these are the bounds of `papers`, or else the built-in ones.
    """
    names = [*wanted] or [paper.id for paper in papers]
    if not names:
        return Chosen(_on_training(catalogue().values()), {})
    asked: dict[str, list[Bound]] = {}
    for each in names:
        entry = NamedBound(id=each) if isinstance(each, str) else each
        if not isinstance(entry, Bound | NamedBound):
            raise InputError(f"a bound is given as a Bound or by its id, got {entry!r:.60}")
        if entry.id in asked:
            raise InputError(f"the bound {entry.id} is named twice")
        asked[entry.id] = [entry] if isinstance(entry, Bound) else _named(entry, papers)
    bounds: dict[str, Bound] = {}
    for bound in (bound for group in asked.values() for bound in group):
        if bounds.setdefault(bound.id, bound).training != training_of(bound):
            raise InputError(f"the bound {bound.id} is named twice, with different values")
    return Chosen([*bounds.values()], asked)


def _named(entry: NamedBound, papers: Sequence[Any]) -> list[Bound]:
    """The user's papers come first, so that their ids may repeat those of the built-in ones."""
    name, complaints = entry.id.strip().strip("/").lower(), []
    for source in [papers, None] if papers else [None]:
        under = [bound for id, bound in catalogue(source).items() if f"/{name}/" in f"/{id.lower()}/"]
        try:
            return [_completed(find(entry.id, source), entry)]
        except NoSuchBound as error:
            complaints.append(str(error))
        if under:
            if not (found := _on_training(under)):
                training_of(under[0])
            return [_completed(bound, entry) for bound in found]
    advice = "If it is in a paper of your own, name that file with --paper FILE.py, or pass papers=[paper]."
    raise InputError(complaints[0] if papers else f"{complaints[0]}\n{advice}")


def _on_training(bounds: Iterable[Bound]) -> list[Bound]:
    """The last comes first, since a paper ends with its main result."""
    return [bound for bound in bounds if bound.training][::-1]


def _completed(bound: Bound, entry: NamedBound) -> Bound:
    """An experiment may fill in what the paper leaves open. If it could change the rest, it could refute anything."""
    if not (entry.error or entry.values):
        return bound
    training = Training(entry.error) if entry.error and not bound.training else training_of(bound)
    if entry.error not in (None, training.error):
        raise InputError(f"{bound.id} is a bound on the error {training.error!r}, and not on {entry.error!r}")
    declared, more = plainly_named(training.values), plainly_named(entry.values)
    if fixed := more.keys() & {*declared, *["l"] * bound.architecture}:
        raise InputError(f"{bound.id} takes {min(fixed)} from the experiment, so it cannot be set")
    return replace(bound, training=replace(training, values=declared | more))


def _obstacle(bound: Bound, experiment: Experiment) -> str | None:
    """Why the bound applies at no setting. One that needs the approximation error may yet apply."""
    reasons = []
    for setting in experiment.settings():
        try:
            applied(bound, setting, Fraction(0))
        except NotApplicable as error:
            reasons.append(str(error))
        else:
            return None
    return None if any(APPROXIMATION in str(value) for value in training_of(bound).values.values()) else reasons[0]
