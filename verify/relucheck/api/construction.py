"""A family of networks that is written once, for proofs about all its sizes and for the exact network at each."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from relucheck.api.proving import Result, prove
from relucheck.base.errors import InputError, StatementError
from relucheck.language import parse
from relucheck.language.given import Given
from relucheck.language.networks import forms
from relucheck.language.syntax import spelled, syntax

if TYPE_CHECKING:
    from relunet import Network

_MEMBER, _ARGUMENT = "_member", "argument_"


class Construction:
    """Definitions in the statement language, such as `S(1) := H; S(k + 1) := compose(H, S(k))`.

    The construction is the last name that they define, unless `name` is another. `given` holds the networks and
    values that they name. `str(S)` is their text, so `f"{S}; k int >= 1 => ..."` is a statement about every size.
    """

    def __init__(self, definitions: str, given: Given | None = None, *, name: str | None = None) -> None:
        self.text, self.given = definitions.strip().removesuffix(";"), dict(given or {})
        items = syntax(f"{self.text}\n=> true").children[0].children[::2]
        defined = [spelled(item.children[0].children[0]) for item in items if item.data == "definition"]
        if not defined or name not in (None, *defined):
            raise InputError(f"a construction needs a definition, such as {name or 'S'}(n) := relu_net(n)")
        self.name = name or defined[-1]

    def __str__(self) -> str:
        return self.text + "\n" * ("#" in self.text.rpartition("\n")[2])

    def __repr__(self) -> str:
        return f"Construction({self.text!r}, name={self.name!r})"

    def __call__(self, *arguments: Any, **values: Any) -> "Network":
        """The exact network at these arguments. `values` are for the variables and the arbitrary functions."""
        own = {f"{_ARGUMENT}{k}": argument for k, argument in enumerate(arguments, 1)}
        call = f"{self.name}({', '.join(own)})" if own else self.name
        try:
            statement = parse(f"{self};\n{_MEMBER} := {call} => true", {**self.given, **values, **own})
        except StatementError as error:
            raise InputError(str(error).partition("\n")[0]) if _MEMBER in str(error) else error from None
        if not forms.is_network(member := statement.scope[_MEMBER]):
            raise InputError(f"{self.name} gives no network")
        if not forms.neurons(member):
            free = [name for name, kind in statement.variables.items() if kind != "recursive" and name.isidentifier()]
            reason = f"give a value for {', '.join(free)}" if free else "it is too large, or a weight is not rational"
            raise InputError(f"this member of {self.name} cannot be built: {reason}")
        return forms.as_named(member).network

    def prove(self, statement: str, *, hints: Sequence[str] = (), **limits: float | None) -> Result:
        """Decide a statement in which the definitions come first."""
        separator = "; " if "=>" in statement else " => "
        return prove(f"{self}{separator}{statement}", self.given, hints=hints, **limits)
