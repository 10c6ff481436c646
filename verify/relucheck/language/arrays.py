"""Vectors of symbolic length, and matrices. They exist only while a statement is read: the tree has their entries.

A size is a whole number and not negative. Where two sizes must agree and may not, the size of the result is `provided`
that they do, so whatever is computed from that result is undefined unless they do.
"""

from collections.abc import Callable, Sequence

from relucheck.base import budget
from relucheck.language import functions, values
from relucheck.language.binders import fresh_index, quantified
from relucheck.language.domains import defined, whole
from relucheck.language.evident import ONE, ZERO, Known, provided, shifted
from relucheck.language.expr import TRUE, Expr, make, node, num, rebuild, substitute, walk
from relucheck.language.values import Array, Misuse, Region, Value, describe, entries, is_vector, scalar

SLOTS = ROW, COLUMN = node("slot", (), "row"), node("slot", (), "column")
"""What stands for the position of an entry in the body of an `Array`."""
MAX_WRITTEN = 64
"""Along an axis of a fixed size up to this, entries are written out."""
MAX_CHOICES = 4096
_WRITTEN = {"sum": "add", "prod": "mul", "maximum": "max", "all": "and"}


def of_code(code: Expr, sizes: tuple[Expr, ...]) -> Array:
    for slot in SLOTS[: len(sizes)]:
        code = node("entry", (code, slot))
    return Array(sizes, code)


def code_of(array: Array) -> Expr:
    return _over_entries("pack", array)


def among(*candidates: Value) -> bool:
    return Array in map(type, candidates)


def only_if(condition: Expr, term: Expr) -> Expr:
    """The term where the condition holds. Elsewhere it is 0, whether or not the term is defined."""
    if defined(term) is TRUE:
        return make("ind", condition) * term
    return node("sum", (term, node("range", (fresh_index(term), ONE, make("ind", condition)))))


def filled(body: Expr, places: dict[Expr, Expr]) -> Expr:
    """A body with terms in its slots. A `select`, which picks from listed entries, goes when its slot is filled."""
    if body.op == "num":
        budget.spend(10)
        return body
    done: dict[Expr, Expr] = {}
    for part in walk(body := substitute(body, places)):
        args = tuple([done[arg] for arg in part.args])
        if part.op != "select" or any(piece.op == "slot" for piece in walk(args[0])):
            done[part] = part if args == part.args else rebuild(part, args)
        elif args[0].op == "num":
            inside = args[0].value.q == 1 and 0 <= args[0].value < len(args) - 1
            done[part] = args[1 + int(args[0].value.p)] if inside else ZERO
        else:
            cases = (only_if(make("eq", args[0], num(k)), x) for k, x in enumerate(args[1:]) if x is not ZERO)
            done[part] = make("add", *cases)
    budget.spend(10 * len(done))
    return done[body]


def at(array: Array, *position: Expr) -> Expr:
    """The entry at a position that is known to be in range."""
    return filled(array.body, dict(zip(SLOTS, position, strict=False)))


def line(array: Array, i: Expr) -> Value:
    """An entry of a vector, or a row of a matrix."""
    return at(array, i) if len(array.sizes) == 1 else simplest(Array(array.sizes[1:], at(array, i, ROW)))


def lifted(known: Known, value: Value) -> Array:
    """A vector, or a list of rows, as an `Array`."""
    if isinstance(value, Array):
        return value
    items = value if isinstance(value, tuple) else (scalar(value),)
    if len(items) > MAX_CHOICES:
        raise Misuse(f"a vector of fixed length has at most {MAX_CHOICES:,} entries where a position is symbolic")
    if not any(isinstance(item, tuple | Array) for item in items):
        return Array((num(len(items)),), node("select", (ROW, *map(scalar, items))))
    rows = [_vector(known, item) for item in items]
    bodies = (substitute(row.body, {ROW: COLUMN}) for row in rows)
    return Array((num(len(rows)), _common(known, [row.sizes[0] for row in rows])), node("select", (ROW, *bodies)))


def _flat(known: Known, value: Value) -> Array:
    """Like `lifted`, but a list of vectors of length 1, such as the outputs of a network, is a vector."""
    plain = isinstance(value, tuple) and not any(map(is_vector, value))
    return lifted(known, tuple(entries(value)) if plain else value)


def _vector(known: Known, value: Value) -> Array:
    if len((array := _flat(known, value)).sizes) != 1:
        raise Misuse(f"expected a vector, got {describe(array)}")
    return array


def _matrix(known: Known, value: Value) -> Array:
    if len((array := lifted(known, value)).sizes) != 2:
        raise Misuse(f"expected a matrix, got {describe(value)}")
    return array


def simplest(array: Array) -> Value:
    """A short vector of fixed length is written out."""
    size = array.sizes[0]
    if len(array.sizes) == 1 and size.op == "num" and size.value <= MAX_WRITTEN:
        return tuple(at(array, num(k)) for k in range(int(size.value.p)))
    return array


def gathered(known: Known, value: Value, index: Expr, low: Expr, high: Expr) -> Value:
    """`[value for index in low..high]`, which is a matrix if the value is a vector."""
    first, count = known.count(low, high)
    place = ROW if first is ZERO else ROW + first
    if not is_vector(value):
        return simplest(Array((count,), substitute(scalar(value), {index: place}), isinstance(value, tuple)))
    row = _vector(known, value)
    if substitute(row.sizes[0], {index: place}) is not row.sizes[0]:
        raise Misuse("the rows of a matrix need one length")
    return Array((count, *row.sizes), substitute(row.body, {index: place, ROW: COLUMN}))


def _agree(known: Known, a: Expr, b: Expr) -> list[Expr]:
    return [] if known.equal(a, b) else [make("eq", a, b)]


def _common(known: Known, sizes: list[Expr]) -> Expr:
    first, *others = dict.fromkeys(sizes)
    if len(fixed := [size for size in (first, *others) if size.op == "num"]) > 1:
        raise Misuse(f"a length of {fixed[0]} meets a length of {fixed[1]}")
    return provided(first, *(condition for size in others for condition in _agree(known, first, size)))


def _paired(known: Known, function: Callable[..., Expr], operands: Sequence[Value]) -> Array:
    items = [_flat(known, value) if is_vector(value) else scalar(value) for value in operands]
    arrays = [item for item in items if isinstance(item, Array)]
    if len({len(array.sizes) for array in arrays}) > 1:
        raise Misuse("a matrix and a vector cannot be paired entry by entry: W @ x is their product")
    sizes = tuple(_common(known, list(axis)) for axis in zip(*(array.sizes for array in arrays), strict=True))
    body = function(*(item.body if isinstance(item, Array) else item for item in items))
    return Array(sizes, body, all(array.column for array in arrays))


def _check_lengths(known: Known, operands: Sequence[Value]) -> None:
    """A vector of length 1 pairs like a number, which one of symbolic length does not. So a lenient reading, in which
    a symbolic length may have become 1, pairs it with no other length."""
    if known.lenient:
        listed = [value for value in operands if isinstance(value, tuple)]
        lengths = set(map(len, listed))
        if (1 in lengths and len(lengths) > 1) or (any(map(is_vector, operands)) and not all(map(is_vector, listed))):
            raise Misuse("a vector of length 1 meets a vector of another length")


def entrywise(known: Known, function: Callable[..., Expr], *operands: Value) -> Value:
    """Apply a function of numbers to vectors or matrices, entry by entry. A number pairs with every entry."""
    _check_lengths(known, operands)
    return _paired(known, function, operands) if among(*operands) else values.entrywise(function, *operands)


def folded(op: str, term: Callable[[Expr], Expr], index: Expr, low: Expr, high: Expr) -> Expr:
    """A `sum`, `prod`, `maximum`, `all` or `pack` of the terms at the integers from low to high."""
    if op != "pack" and low.op == high.op == "num" and 0 <= high.value.floor() - low.value.ceil() < MAX_WRITTEN:
        span = range(int(low.value.ceil()), int(high.value.floor()) + 1)
        return make(_WRITTEN[op], *(term(num(k)) for k in span))
    if op == "all":
        return quantified(op, index, "int", make("and", make("le", low, index), make("le", index, high)), term(index))
    return node(op, (term(index), node("range", (index, low, high))))


def _along(op: str, body: Expr, slot: Expr, size: Expr) -> Expr:
    return folded(op, lambda i: filled(body, {slot: i}), fresh_index(body, size), ZERO, shifted(size, -1))


def _over_entries(op: str, array: Array, function: Callable[[Expr], Expr] = lambda x: x) -> Expr:
    body = function(array.body)
    for slot, size in reversed(list(zip(SLOTS, array.sizes, strict=False))):
        body = _along(op, body, slot, size)
    return body


def compare(known: Known, relation: str, left: Value, right: Value) -> Expr:
    """Two arrays are equal if they have the same sizes and entries. An inequality holds entry by entry."""
    _check_lengths(known, (left, right))
    if not among(left, right):
        return values.compare(relation, left, right)
    if relation in (">", ">="):
        return compare(known, relation.replace(">", "<"), right, left)
    if relation in ("<", "<="):
        op = "lt" if relation == "<" else "le"
        return _over_entries("all", _paired(known, lambda a, b: make(op, a, b), (left, right)))
    a, b = (_flat(known, side) if isinstance(side, tuple | Array) else None for side in (left, right))
    if not (a and b and len(a.sizes) == len(b.sizes)):
        raise Misuse(f"the left side is {describe(left)}, and the right side is {describe(right)}")
    same = make("and", *_fits(known, a, b.sizes), _over_entries("all", Array(a.sizes, make("eq", a.body, b.body))))
    return same if relation == "==" else make("not", same)


def _fits(known: Known, array: Array, sizes: tuple[Expr, ...]) -> list[Expr]:
    return [condition for pair in zip(array.sizes, sizes, strict=True) for condition in _agree(known, *pair)]


def bounds(known: Known, value: Value, region: Region, typed: bool = False) -> list[Expr]:
    """The conditions for a value to lie in a set. If `typed`, a value that is no array is known to be whole."""
    if region.networks:
        raise Misuse("write 'P network' to declare a network: 'networks' stands only after 'for ... in'")
    if region.listed:
        raise Misuse("write any(t == x[i] for i in 0..len(x)-1) to say that t is an entry of x")
    if region.members is not None and among(value, *region.members):
        return [make("or", *(compare(known, "==", value, member) for member in region.members))]
    if not (among(value) or region.sizes):
        return [*(values.whole_numbers(value) if region.integer and not typed else []), *region.bounds(value)]
    array = _flat(known, value)
    sizes = region.sizes or ((num(region.dimension),) if region.dimension else array.sizes)
    if len(sizes) != len(array.sizes) or not isinstance(value, tuple | Array):
        raise Misuse(f"{describe(value)} cannot lie in a set of {'vectors' if len(sizes) == 1 else 'matrices'}")
    x = array.body
    pairs = zip(region.ends, (region.low, x), (x, region.high), strict=True)
    each = [whole(x)] * region.integer + [make(op, a, b) for op, a, b in pairs if a and b]
    everywhere = [_over_entries("all", Array(array.sizes, make("and", *each)))] if each else []
    return [*_fits(known, array, sizes), *everywhere]


def entry(known: Known, value: Value, position: Expr) -> Value:
    """An entry of a vector or a row of a matrix, which is undefined unless the position is in range."""
    array = _flat(known, value)
    needed = known.missing(position, ZERO, shifted(array.sizes[0], -1))
    if needed and (known.overruns(position, array.sizes[0]) or (position.op == "num" and position.value.q != 1)):
        last = shifted(array.sizes[0], -1)
        raise Misuse(f"this position is outside {describe(value)}: entries count from 0 to {last!r:.60}")
    return entrywise(known, lambda x: provided(x, *needed), line(array, position))


def part(known: Known, value: Value, first: Expr, last: Expr) -> Value:
    """The entries or rows from first to last. There are none if last is first - 1."""
    array = _flat(known, value)
    if known.at_most(count := known.length(first, last), -ONE):
        raise Misuse("a slice runs upwards")
    if known.at_most(array.sizes[0], last):
        raise Misuse(f"this slice ends outside {describe(value)}: entries count from 0, and both ends are included")
    needed = known.missing(first, ZERO) + known.missing(last, shifted(first, -1), shifted(array.sizes[0], -1))
    body = array.body if first is ZERO else substitute(array.body, {ROW: ROW + first})
    if needed and count.op == "num" and len(array.sizes) == 1 and 0 < count.value <= MAX_WRITTEN:
        return values.entrywise(lambda x: provided(x, *needed), simplest(Array((count,), body)))
    return simplest(Array((provided(count, *needed), *array.sizes[1:]), body))


def product(known: Known, left: Value, right: Value) -> Value:
    """`@`. A vector on the left is a row, and on the right it is a column."""
    if not all(isinstance(side, tuple | Array) for side in (left, right)):
        raise Misuse("@ is for matrices and vectors: write * to multiply by a number")
    a, b, inner = lifted(known, left), lifted(known, right), node("slot", (), "inner")
    size, sizes = _common(known, [a.sizes[-1], b.sizes[0]]), (*a.sizes[:-1], *b.sizes[1:])
    x = substitute(a.body, {SLOTS[len(a.sizes) - 1]: inner})
    y = substitute(b.body, {ROW: inner, COLUMN: SLOTS[len(a.sizes) - 1]})
    body = _along("sum", x * y, inner, size)
    return simplest(Array(sizes, body)) if sizes else body


def _joined(known: Known, pieces: Sequence[Value]) -> Array:
    whole_vector, *rest = (_vector(known, piece) for piece in pieces)
    for piece in rest:
        size = whole_vector.sizes[0]
        tail = only_if(make("le", size, ROW), substitute(piece.body, {ROW: ROW - size}))
        whole_vector = Array((size + piece.sizes[0],), only_if(make("lt", ROW, size), whole_vector.body) + tail)
    return whole_vector


def _reduced(known: Known, name: str, args: list[Value]) -> Value:
    """A function of all the entries of all its arguments."""
    if name in ("max", "min") and len(args) > 1 and all(_has_entries(known, arg) for arg in args):
        return make(name, *(scalar(builtin(known, name, [arg])) for arg in args))
    array = _flat(known, args[0]) if len(args) == 1 else _joined(known, args)
    if len(array.sizes) == 2 and name not in ("max", "min", "sum", "prod", "mean"):
        advice = ": write frobenius(W), or opnorm(W) for the spectral norm" * name.startswith("norm")
        raise Misuse(f"{name} is for vectors, and this is {describe(array)}{advice}")
    match name:
        case "sum" | "prod":
            return _over_entries(name, array)
        case "mean":
            return _over_entries("sum", array) / make("mul", *array.sizes)
        case "max":
            return _over_entries("maximum", array)
        case "min":
            return -_over_entries("maximum", array, Expr.__neg__)
        case "norm1":
            return _over_entries("sum", array, _abs)
        case "norm2":
            return _euclidean(array)
        case "norminf":
            largest = _over_entries("maximum", array, _abs)
            return largest if _has_entries(known, array) else only_if(make("le", ONE, array.sizes[0]), largest)
    return array.sizes[0] if name == "len" else array


def _has_entries(known: Known, value: Value) -> bool:
    if not isinstance(value, Array):
        return bool(entries(value))
    plain = (size.args[0] if size.op == "provided" else size for size in value.sizes)
    return all(known.at_most(ONE, size) for size in plain)


def _abs(x: Expr) -> Expr:
    return make("abs", x)


def _euclidean(array: Array) -> Expr:
    return make("sqrt", _over_entries("sum", array, lambda x: x**2))


def _norm(known: Known, x: Value, order: Value) -> Value:
    vector, p = x if isinstance(x, tuple) else _vector(known, x), scalar(order)
    if p in (ONE, num(2)):
        return builtin(known, f"norm{p}", [vector])
    total = scalar(builtin(known, "sum", [entrywise(known, lambda t: _abs(t) ** p, vector)]))
    return provided(total ** (1 / p), *[make("lt", ZERO, p)] * (p.op != "num" or p.value <= 0))


def _opnorm(known: Known, value: Value) -> Expr:
    matrix = _matrix(known, value)
    code = fresh_index(matrix.body, *matrix.sizes)
    u = of_code(code, matrix.sizes[1:])
    image = scalar(builtin(known, "norm2", [product(known, matrix, u)]))
    return quantified("greatest", code, "real", make("le", _euclidean(u), ONE), image)


def _transpose(known: Known, value: Value) -> Array:
    matrix = _matrix(known, value)
    return Array(matrix.sizes[::-1], at(matrix, COLUMN, ROW))


def _trace(known: Known, value: Value) -> Expr:
    matrix = _matrix(known, value)
    return _along("sum", at(matrix, ROW, ROW), ROW, _common(known, list(matrix.sizes)))


def _outer(known: Known, left: Value, right: Value) -> Array:
    x, y = _vector(known, left), _vector(known, right)
    return Array((*x.sizes, *y.sizes), x.body * at(y, COLUMN))


def _zeros(known: Known, *lengths: Value) -> Value:
    if not 1 <= len(lengths) <= 2:
        raise Misuse("write zeros(n) for a vector, or zeros(m, n) for a matrix")
    return simplest(Array(tuple(known.count(ONE, scalar(length))[1] for length in lengths), ZERO))


_LINEAR: dict[str, tuple[str, Callable[..., Value]]] = {
    "norm": ("x, p", _norm),
    "opnorm": ("W", _opnorm),
    "frobenius": ("W", lambda known, value: _euclidean(_matrix(known, value))),
    "transpose": ("W", _transpose),
    "trace": ("W", _trace),
    "outer": ("x, y", _outer),
}


def builtin(known: Known, name: str, args: list[Value]) -> Value:
    """The value of a built-in function, whatever the sizes of its arguments."""
    if name == "zeros":
        return _zeros(known, *args)
    if name in _LINEAR:
        parameters, function = _LINEAR[name]
        if len(args) != len(parameters.split()):
            raise Misuse(f"write {name}({parameters})" + ", or norm1, norm2 or norminf" * (name == "norm"))
        return function(known, *args)
    _check_lengths(known, args if name in functions.ENTRYWISE else ())
    if not among(*args):
        return functions.builtin(name, args)
    if name in functions.REDUCTIONS:
        return _reduced(known, name, args)
    if name == "dot" and len(args) == 2:
        if not all(isinstance(arg, tuple | Array) for arg in args):
            raise Misuse("dot needs two vectors: a function g is real, and [g(t, i) for i in 0..d-1] is a vector")
        return product(known, *(_vector(known, arg) for arg in args))
    if name in functions.ENTRYWISE:
        return _paired(known, lambda *xs: scalar(functions.builtin(name, list(xs))), args)
    return functions.builtin(name, args)
