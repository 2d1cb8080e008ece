"""Floats for the solver, in two models: the bits of IEEE 754, and the real numbers.

In the first a float is a sign and a magnitude. A step that rounds is a function of magnitudes,
which the solver at first knows only to be a function; most rules need no more than that.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

import z3  # type: ignore[import]
from rules_model import float_bits, float_value

Expression = Any  # Z3's, which has no types of its own.
FRACTION_BITS = {16: 10, 32: 23, 64: 52}


class Unsupported(Exception):
    """The model has no way to say this."""


@dataclass
class Functions:
    """Applications of functions that the solver need not understand, made into variables."""

    constraints: list[Expression] = field(default_factory=list)  # Equal arguments, equal results.
    meanings: list[tuple[Expression, Callable[[], Expression]]] = field(default_factory=list)
    has_opaque: bool = False  # One has no meaning, so a model may be no counterexample.
    applied: dict[str, list[tuple[list[Expression], Expression]]] = field(default_factory=dict)

    def apply(
        self,
        name: str,
        arguments: list[Expression],
        sort: Expression,
        meaning: Callable[[], Expression] | None = None,
        commutes: bool = False,
    ) -> Expression:
        key = " ".join([name, str(sort), *(str(argument.sort()) for argument in arguments)])
        earlier = self.applied.setdefault(key, [])
        orders = [arguments, arguments[1::-1] + arguments[2:]][: 1 + commutes]
        for others, value in earlier:
            if any(all(map(z3.eq, order, others)) for order in orders):
                return value
        result = z3.FreshConst(sort, "value")
        for others, value in earlier:
            for order in orders:
                same = [x == y for x, y in zip(order, others, strict=True)]
                self.constraints.append(z3.Implies(z3.And(same), result == value))
        earlier.append((arguments, result))
        if meaning:
            self.meanings.append((result, meaning))
        return result


class Floats(Protocol):
    """The primitives of arithmetic.txt. A float is whatever the model makes of it."""

    def variable(self, name: str, width: int) -> Any: ...
    def literal(self, value: float, width: int) -> Any: ...
    def known(self, a: Any) -> float: ...
    def from_bits(self, bits: Expression) -> Any: ...
    def bits(self, a: Any) -> Expression: ...
    def key(self, a: Any) -> Expression: ...
    def choose(self, test: Expression, a: Any, b: Any) -> Any: ...
    def is_negative(self, a: Any) -> Expression: ...
    def is_nan(self, a: Any) -> Expression: ...
    def less(self, a: Any, b: Any) -> Expression: ...
    def equal(self, a: Any, b: Any) -> Expression: ...
    def identical(self, a: Any, b: Any) -> Expression: ...
    def negate(self, a: Any) -> Any: ...
    def abs(self, a: Any) -> Any: ...
    def add(self, a: Any, b: Any) -> Any: ...
    def multiply(self, a: Any, b: Any) -> Any: ...
    def divide(self, a: Any, b: Any) -> Any: ...
    def fused(self, a: Any, b: Any, c: Any) -> Any: ...
    def square_root(self, a: Any) -> Any: ...
    def whole_below(self, a: Any) -> Any: ...
    def whole_nearest(self, a: Any) -> Any: ...
    def convert(self, a: Any, width: int) -> Any: ...
    def from_integer(self, negative: Expression, size: Expression, width: int) -> Any: ...
    def integer(self, a: Any) -> Expression: ...
    def unknown(self, name: str, arguments: list[Expression], width: int) -> Any: ...


class Float(NamedTuple):
    sign: Expression
    size: Expression

    @property
    def width(self) -> int:
        return int(self.size.size()) + 1


def sort_of(width: int) -> Expression:
    return z3.FPSort(width - FRACTION_BITS[width] - 1, FRACTION_BITS[width] + 1)


def bit(test: Expression) -> Expression:
    return z3.If(test, z3.BitVecVal(1, 1), z3.BitVecVal(0, 1))


def as_ieee(size: Expression, sign: Expression = False) -> Expression:
    return z3.fpBVToFP(z3.Concat(bit(sign), size), sort_of(size.size() + 1))


def size_of(value: float, width: int) -> Expression:
    return z3.BitVecVal(float_bits(value, width), width - 1)


def size_from_ieee(number: Expression) -> Expression:
    width = number.ebits() + number.sbits()
    size = z3.Extract(width - 2, 0, z3.fpToIEEEBV(number))
    return z3.If(z3.fpIsNaN(number), size_of(math.nan, width), size)


class Bits:
    """IEEE 754, where each step that rounds may also flush, and may round toward zero."""

    def __init__(self, functions: Functions, flushes: Expression, truncates: Expression) -> None:
        self.functions = functions
        self.flushes = flushes
        self.mode = z3.If(truncates, z3.RTZ(), z3.RNE())
        self.modes = f"{flushes} {truncates}"

    def variable(self, name: str, width: int) -> Float:
        return self.from_bits(z3.BitVec(name, width))

    def literal(self, value: float, width: int) -> Float:
        return Float(z3.BoolVal(math.copysign(1, value) < 0), size_of(value, width))

    def known(self, a: Float) -> float:
        bits = z3.simplify(self.bits(a))
        if not z3.is_bv_value(bits):
            raise Unsupported
        return float_value(bits.as_long(), a.width)

    def from_bits(self, bits: Expression) -> Float:
        top = bits.size() - 1
        return Float(z3.Extract(top, top, bits) == 1, z3.Extract(top - 1, 0, bits))

    def bits(self, a: Float) -> Expression:
        return z3.Concat(bit(a.sign), a.size)

    key = bits

    def choose(self, test: Expression, a: Float, b: Float) -> Float:
        return Float(z3.If(test, a.sign, b.sign), z3.If(test, a.size, b.size))

    def is_negative(self, a: Float) -> Expression:
        return a.sign

    def is_nan(self, a: Float) -> Expression:
        return z3.UGT(a.size, size_of(math.inf, a.width))

    def less(self, a: Float, b: Float) -> Expression:
        if_negative = z3.If(b.sign, z3.UGT(a.size, b.size), a.size | b.size != 0)
        below = z3.If(a.sign, if_negative, z3.And(z3.Not(b.sign), z3.ULT(a.size, b.size)))
        return z3.And(below, z3.Not(self.is_nan(a)), z3.Not(self.is_nan(b)))

    def equal(self, a: Float, b: Float) -> Expression:
        same_sign = z3.Or(a.sign == b.sign, a.size == 0)
        return z3.And(a.size == b.size, same_sign, z3.Not(self.is_nan(a)))

    def identical(self, a: Float, b: Float) -> Expression:
        both_nan = z3.And(self.is_nan(a), self.is_nan(b))
        return z3.Or(z3.And(a.size == b.size, a.sign == b.sign), both_nan)

    def negate(self, a: Float) -> Float:
        return Float(z3.Not(a.sign), a.size)

    def abs(self, a: Float) -> Float:
        return Float(z3.BoolVal(False), a.size)

    def flushed(self, size: Expression) -> Expression:
        if self.flushes is False:
            return size
        is_tiny = z3.ULT(size, 1 << FRACTION_BITS[size.size() + 1])
        return z3.If(z3.And(self.flushes, is_tiny), z3.BitVecVal(0, size.size()), size)

    def rounded(
        self, name: str, arguments: list[Expression], width: int, step: Callable[[], Expression]
    ) -> Expression:
        """The magnitude of a step's result."""
        size = self.functions.apply(
            f"{name} {self.modes}",
            arguments,
            z3.BitVecSort(width - 1),
            lambda: size_from_ieee(step()),
            commutes=name in ("add", "multiply", "fused"),
        )
        return self.flushed(size)

    def add(self, a: Float, b: Float) -> Float:
        x, y, differ = self.flushed(a.size), self.flushed(b.size), z3.Xor(a.sign, b.sign)
        size = self.rounded(
            "add",
            [x, y, differ],
            a.width,
            lambda: z3.fpAdd(self.mode, as_ieee(x), as_ieee(y, differ)),
        )
        return Float(
            z3.If(x == y, z3.And(a.sign, b.sign), z3.If(z3.UGT(x, y), a.sign, b.sign)), size
        )

    def scaled(self, name: str, step: Expression, a: Float, b: Float) -> Float:
        x, y = self.flushed(a.size), self.flushed(b.size)
        size = self.rounded(name, [x, y], a.width, lambda: step(self.mode, as_ieee(x), as_ieee(y)))
        return Float(z3.Xor(a.sign, b.sign), size)

    def multiply(self, a: Float, b: Float) -> Float:
        return self.scaled("multiply", z3.fpMul, a, b)

    def divide(self, a: Float, b: Float) -> Float:
        return self.scaled("divide", z3.fpDiv, a, b)

    def fused(self, a: Float, b: Float, c: Float) -> Float:
        """Negating both terms negates the result, unless that is a zero."""
        x, y, z = (self.flushed(operand.size) for operand in (a, b, c))
        product_sign = z3.Xor(a.sign, b.sign)
        differ = z3.Xor(product_sign, c.sign)

        def step(first: Expression = False, second: Expression = differ) -> Expression:
            return z3.fpFMA(self.mode, as_ieee(x, first), as_ieee(y), as_ieee(z, second))

        def sign(*signs: Expression) -> Expression:
            return self.functions.apply(
                f"fused sign {self.modes}",
                [x, y, z, *signs],
                z3.BoolSort(),
                lambda: z3.fpIsNegative(step(*signs)),
                commutes=True,
            )

        size = self.rounded("fused", [x, y, z, differ], a.width, step)
        unless_zero = z3.Xor(product_sign, sign(z3.BoolVal(False), differ))
        return Float(z3.If(size == 0, sign(product_sign, c.sign), unless_zero), size)

    def square_root(self, a: Float) -> Float:
        x = self.flushed(a.size)
        size = self.rounded("root", [x], a.width, lambda: z3.fpSqrt(self.mode, as_ieee(x)))
        return Float(a.sign, z3.If(z3.And(a.sign, x != 0), size_of(math.nan, a.width), size))

    def whole_neighbours(self, a: Float) -> tuple[Expression, Expression, Expression]:
        """The magnitude of the whole part, of the next whole number, and of the point between."""
        fraction_bits = FRACTION_BITS[a.width]
        one = size_of(1.0, a.width)
        step = z3.LShR(
            z3.BitVecVal(1 << fraction_bits, a.width - 1), z3.LShR(a.size - one, fraction_bits)
        )
        is_small = z3.ULT(a.size, one)
        below = z3.If(is_small, size_of(0.0, a.width), z3.If(step == 0, a.size, a.size & -step))
        middle = z3.If(is_small, size_of(0.5, a.width), below + z3.LShR(step, 1))
        return below, z3.If(is_small, one, below + step), middle

    def whole_below(self, a: Float) -> Float:
        below, above, _ = self.whole_neighbours(a)
        return Float(a.sign, z3.If(z3.And(a.sign, below != a.size), above, below))

    def whole_nearest(self, a: Float) -> Float:
        below, above, middle = self.whole_neighbours(a)
        is_odd = z3.And(below != 0, below & (above - below) != 0)
        goes_up = z3.Or(z3.UGT(a.size, middle), z3.And(a.size == middle, is_odd))
        return Float(a.sign, z3.If(z3.And(below != a.size, goes_up), above, below))

    def convert(self, a: Float, width: int) -> Float:
        if width == a.width:
            return a
        x = self.flushed(a.size)
        size = self.rounded(
            "convert", [x], width, lambda: z3.fpFPToFP(self.mode, as_ieee(x), sort_of(width))
        )
        return Float(a.sign, size)

    def from_integer(self, negative: Expression, size: Expression, width: int) -> Float:
        def step() -> Expression:
            return z3.fpUnsignedToFP(self.mode, size, sort_of(width))

        return Float(negative, self.rounded("from integer", [size], width, step))

    def integer(self, a: Float) -> Expression:
        fraction_bits = FRACTION_BITS[a.width]
        size = z3.ZeroExt(65 - a.width, a.size)
        significand = size & (1 << fraction_bits) - 1 | 1 << fraction_bits
        power = z3.LShR(size, fraction_bits) - (float_bits(1.0, a.width) >> fraction_bits)
        power -= fraction_bits
        whole = z3.If(power < 0, z3.LShR(significand, -power), significand << power)
        is_finite = z3.ULT(a.size, size_of(math.inf, a.width))
        return z3.If(is_finite, z3.If(a.sign, -whole, whole), 0)

    def unknown(self, name: str, arguments: list[Expression], width: int) -> Float:
        return self.from_bits(self.functions.apply(name, arguments, z3.BitVecSort(width)))


class Reals:
    """Nothing rounds, and there is one zero. Infinity is None, and only fails comparisons."""

    def __init__(self, functions: Functions) -> None:
        self.functions = functions

    def variable(self, name: str, width: int) -> Expression:
        return z3.Real(name)

    def literal(self, value: float, width: int) -> Expression:
        return z3.RealVal(Fraction(value)) if math.isfinite(value) else None

    def known(self, a: Expression) -> float:
        value = z3.simplify(a)
        if not z3.is_rational_value(value):
            raise Unsupported
        return float(value.as_fraction())

    def from_bits(self, bits: Expression) -> Expression:
        raise Unsupported

    def bits(self, a: Expression) -> Expression:
        raise Unsupported

    def key(self, a: Expression) -> Expression:
        return a

    def choose(self, test: Expression, a: Expression, b: Expression) -> Expression:
        return z3.If(test, a, b)

    def is_negative(self, a: Expression) -> Expression:
        return a < 0

    def is_nan(self, a: Expression) -> Expression:
        return z3.BoolVal(False)

    def less(self, a: Expression, b: Expression) -> Expression:
        return z3.BoolVal(a is not None) if a is None or b is None else a < b

    def equal(self, a: Expression, b: Expression) -> Expression:
        return z3.BoolVal(False) if a is None or b is None else a == b

    identical = equal

    def negate(self, a: Expression) -> Expression:
        return -a

    def abs(self, a: Expression) -> Expression:
        return z3.If(a < 0, -a, a)

    def add(self, a: Expression, b: Expression) -> Expression:
        return a + b

    def multiply(self, a: Expression, b: Expression) -> Expression:
        if a is None or b is None:
            raise Unsupported
        return a * b

    def divide(self, a: Expression, b: Expression) -> Expression:
        return a / b

    def fused(self, a: Expression, b: Expression, c: Expression) -> Expression:
        return a * b + c

    def square_root(self, a: Expression) -> Expression:
        root = self.functions.apply("root", [a], z3.RealSort())
        self.functions.constraints.append(z3.Or(a < 0, z3.And(root >= 0, root * root == a)))
        return root

    def whole_below(self, a: Expression) -> Expression:
        """That it is whole is left until it is needed, since integers slow the solver."""
        whole = self.functions.apply("floor", [a], z3.RealSort(), lambda: z3.ToReal(z3.ToInt(a)))
        self.functions.constraints.append(z3.And(whole <= a, a < whole + 1))
        return whole

    def whole_nearest(self, a: Expression) -> Expression:
        raise Unsupported

    def convert(self, a: Expression, width: int) -> Expression:
        return a

    def from_integer(self, negative: Expression, size: Expression, width: int) -> Expression:
        raise Unsupported

    def integer(self, a: Expression) -> Expression:
        raise Unsupported

    def unknown(self, name: str, arguments: list[Expression], width: int) -> Expression:
        return self.functions.apply(name, arguments, z3.RealSort())
