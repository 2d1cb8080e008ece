"""What each shader in shaders/ must compute, worked out without any shader compiler.

A model takes the 64 source items and an invocation's index, and returns its four answers: floats
stand for their bits, integers wrap to 32 bits, and None is a word that must stay untouched."""

import functools
import itertools
import math
import operator
import random
import struct
from dataclasses import dataclass, field

from driver import texel

ITEMS = 64
TARGET_SIDE = 8
UNTOUCHED = (None,) * 4
ANYTHING = object()
WORD = 0xFFFFFFFF


def bits(number):
    return struct.unpack("I", struct.pack("f", number))[0]


def from_bits(word):
    return struct.unpack("f", struct.pack("I", word))[0]


def single(number):
    return from_bits(bits(number))


def signed(number, width):
    half = 1 << width - 1
    return (number + half) % (2 * half) - half


def random_items():
    rng = random.Random(1)
    return [[rng.getrandbits(32) for _ in range(4)] for _ in range(ITEMS)]


@dataclass
class Run:
    shader: str
    model: object
    workgroups: int = 1
    constants: dict = field(default_factory=dict)
    items: list = field(default_factory=random_items)
    needs_ieee_driver: bool = False


RUNS = []


def models(shader, **options):
    def register(model):
        RUNS.append(Run(shader, model, **options))
        return model

    return register


def team(items, index, size):
    """The items of an invocation's workgroup."""
    return items[index - index % size :][:size]


@models("derivatives.frag")
def derivatives(items, index):
    _, choice, z, w = items[index]
    y, x = divmod(index, TARGET_SIDE)
    across = 5.0 * ((x | 1) ** 2 - (x & ~1) ** 2)
    down = float((y & ~1) ** 3 - (y | 1) ** 3)
    if choice % 3 == 0:
        return abs(across) + abs(down), -1.0, -1.0, -1.0
    skew = (2 * down, across + 1) if choice % 3 == 1 else (-1.0, -1.0)
    return -1.0, *skew, texel(1, x // 4, y // 4)[1] if z > w else -1.0


@models("discards.frag")
def discards(items, index):
    x, y, _, _ = items[index]
    tolls = [int(digit) for digit in f"{(x & 0xFFFF) >> 3:o}"]
    if sum(tolls) > 14 or y & 7 == 7:
        return UNTOUCHED
    return float(14 - sum(tolls)), float(sum(toll & 1 for toll in tolls)), float(tolls[0]), 2.0


@models("nonuniform.frag")
def nonuniform(items, index):
    x, y, z, w = items[index]
    tile = items[0][0] % 3 + 1
    sampled = texel(tile, x & 1, y & 1)
    if z > w:
        sampled = list(map(operator.add, sampled, texel(tile, 1, 1)))
    return *sampled[:2], *texel(3 - tile, z & 1, w & 1)[2:]


@models("copies.comp")
def copies(items, index):
    x, y, z, w = items[index]
    before = [x, x ^ y, y]
    after = [value + 1000 * (slot == w % 3) for slot, value in enumerate(before)]
    front = after[(z + 1) % 3]
    return front, (before, after)[w >> 31][z % 3], (x, y)[z >> 31], front - before[1]


@models("remainders.comp")
def remainders(items, index):
    eighths = (items[index][0] % 400 | 1) - 200
    return eighths % 8, -eighths % 8, eighths % -32, 43 % 8 + 100 * (-43 % 32) + 10000 * (43 % -16)


SPECIAL = (0.0, -0.0, math.inf, -math.inf, math.nan, 2.0, -2.0, 0.5)


@models(
    "special-floats.comp",
    items=[[bits(a), bits(b), 0, 0] for a, b in itertools.product(SPECIAL, SPECIAL)],
    needs_ieee_driver=True,
)
def special_floats(items, index):
    def kind(number):
        if math.isnan(number):
            return 0
        return 8 * (bits(number) >> 31) + (2 if number == 0 else 4 if math.isinf(number) else 1)

    a, b = map(from_bits, items[index][:2])
    return (
        kind(0.0 if math.isfinite(a) else math.nan) | kind(-(a - b)) << 4,
        (not math.isnan(a)) | (not a > b) << 1 | (a <= b) << 2 | math.isnan(b) << 3,
        math.isnan(a) | math.isinf(a) << 1,
        # Debian 12's lavapipe drops constant zeros whatever it is told; structure.py covers them.
        kind(0.0) | kind(-a) << 4 if math.isfinite(a) and a != 0 else ANYTHING,
    )


@models("narrow-integers.comp")
def narrow_integers(items, index):
    def on_bytes(a, b):
        parts = (a * b, signed(a, 8) >> 2, a % 256 >> 1, -a if a % 256 < b % 256 else ~b)
        return int.from_bytes(bytes(part % 256 for part in parts), "little")

    def on_shorts(a, b):
        return min(signed(a - b, 16), signed(b, 16)) + (a * 8 % 65536 << 8)

    x, y, z, w = items[index]
    return on_bytes(-100, -3), on_bytes(x, y), on_shorts(20000, -20000), on_shorts(z, w)


@models("compensated.comp")
def compensated(items, index):
    terms = [float(word >> shift) for word, shift in zip(items[index], (8, 20, 9, 14), strict=True)]
    total, error = 3.0e8, 0.0
    for term in terms:
        corrected = single(term - error)
        following = single(total + corrected)
        total, error = following, single(single(following - total) - corrected)
    spread = single(terms[0] * 4097)
    high = single(spread - single(spread - terms[0]))
    return total, error, high, single(terms[0] * terms[2]) - single(high * terms[2])


@models("precision.comp")
def precision(items, index):
    x, y, z, w = (word & 15 for word in items[index])
    return x * y - 3, x * y, z + w, z + w


@models("returns.comp")
def returns(items, index):
    def collatz_steps(number):
        return (
            0 if number == 1 else 1 + collatz_steps(3 * number + 1 if number % 2 else number // 2)
        )

    def factorise(number):
        """The factors as two digits, or 0, and the attempts."""
        attempts = 0
        for small in range(2, 10):
            if small * small > number:
                return 0, attempts
            if number % small == 0 and number // small < 10:
                return 10 * small + number // small, attempts + number // small - small
            attempts += min(number // small + 1, 9) - small + 1
        return 0, attempts + 500

    x, y, z, w = items[index]
    found = [factorise(y % 90 + offset) for offset in range(3)]
    digits = "".join(str(factors) for factors, _ in found if factors)
    return collatz_steps(x % 26 + 1), sum(tried for _, tried in found), int(digits or 0), w <= z


def specialised(size, rotation, salt, bins, saturate, weight, items, index):
    if index >= size:
        return UNTOUCHED
    x, y, _, _ = items[index]
    level = int((y & 255) * weight)
    counts = [salt + sum(word % bins == each for word in items[index]) for each in range(bins)]
    turned = x << rotation | x >> 32 - rotation
    return turned, min(level, 255) if saturate else level, counts[0], counts[-1]


models("specialised.comp")(functools.partial(specialised, 16, 0, 0, 1, False, 1.0))
models("specialised.comp", constants={10: 48, 11: 9, 12: 70, 13: 3, 14: 1, 15: bits(2.5)})(
    functools.partial(specialised, 48, 9, 70, 3, True, 2.5)
)


@models("subgroups.comp", workgroups=16)
def subgroups(items, index):
    def xor(members):
        return functools.reduce(operator.xor, (member[0] for member in members))

    lanes = team(items, index, 4)
    _, y, z, w = items[index]
    ballots = 0xF
    for lap in range(y % 3 + 1):
        ballots = ballots << 4 | sum(1 << at for at, lane in enumerate(lanes) if lane[1] % 3 >= lap)
    same_arm = [lane for lane in lanes if (lane[2] > lane[3]) == (z > w)]
    evens = [lane[3] for lane in lanes if lane[1] % 2 == 0]
    shortfall = 0 if y % 2 else max(lane[3] for lane in lanes) - max(evens)
    return ballots, xor(lanes), xor(same_arm), shortfall


@models("stack-machine.comp")
def stack_machine(items, index):
    program, top, below, _ = items[index]
    finished = 0
    for shift in range(0, 32, 4):
        code = program >> shift & 15
        if code == 15 and shift > 12:
            return top, below, finished, shift
        if code in (7, 15):
            below -= 77
            continue
        if code in (3, 9):
            below ^= top
        if code == 1 or (code in (3, 9) and below % 2 == 0):
            finished += 1
            continue
        if code != 0:
            top = (top + below * (code in (3, 9, 12))) * 5 + 1
        if code == 0 or top % 4:
            top, below, finished = below, top, finished + 1
    return top, below, finished, 99


@models("trip-counts.comp")
def trip_counts(items, index):
    x, y, z, w = items[index]
    for bit in (28, 29, 30, 31):
        x = (x ^ 1 << bit) * 3
    # The body sees (low, high) = (-3, 5), (-2, 3), (-1, 1), and the last test leaves (0, -1).
    for product in (-3 * 5, -2 * 5, -2 * 3):
        y = y * 7 + product
    fibonacci = (0, 1, 1, 2, 3, 5)
    trips = sum(number <= w % 8 for number in fibonacci[1:])
    return x, y ^ -1, z - 5 - 3 - 1, 100 * trips + fibonacci[trips]


@models("registers.comp")
def registers(items, index):
    x, y, _, _ = items[index]
    return None, x, 0x5A, x * (3 ** (y % 5) - 1) // 2


@models("barriers.comp", workgroups=4)
def barriers(items, index):
    lanes = team(items, index, 16)
    record = max(0xF0000000, *(lane[1] for lane in lanes))
    return sum(lane[0] for lane in lanes[: index % 16 + 1]), record, lanes[15][2], lanes[3][3]


@models("side-effects.comp")
def side_effects(items, index):
    def advance(state):
        return (state * 1664525 + 1013904223) & WORD

    x, y, z, w = items[index]
    first = state = advance(12345)
    draws = 11
    if x % 2 == 0:
        state = advance(state)
        draws += 1 if y & 1 else 10
        state ^= 0 if state >> 8 & 1 else z
    deposits = (0, 100) if w & 1 else (100, 0)
    fraction, whole = math.modf((w % 512 | 1) / 16)
    return (
        (first >> 8) - (advance(state) >> 8) + deposits[0],
        draws + deposits[1],
        deposits[1],
        int(whole) * 100 - math.frexp(fraction)[1] * 10 + (x + y > WORD),
    )


@models("matrices.comp")
def matrices(items, index):
    x, y, z, w = (word & 31 for word in items[index])
    columns = [[1, 0], [2, 1], [y - 3, x + 4]]
    columns[items[index][0] >> 31][items[index][1] >> 31] = w
    rows = [
        sum(column[row] * scale for column, scale in zip(columns, (z, y, x), strict=True))
        for row in (0, 1)
    ]
    first = columns[0][0] + 1 - 2 * columns[0][1]
    last = columns[2][0] - 3 - 2 * (columns[2][1] + 4)
    # The constant product is ((13, -9), (-11, 17)).
    return last + 13 * 17 - 9 * 11, rows[1], first, rows[0]
