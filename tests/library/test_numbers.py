import itertools
import math
import random
from collections import Counter

EDGES = [0, 1, -1, 2, 10, 0xFFFF, 0x10000, -0x10000, 2**31 - 1, -(2**31)]


def signed(word):
    return (word + 2**31) % 2**32 - 2**31


def numbers(seed, count=200):
    """Signed words of every length."""
    rng = random.Random(seed)
    return [signed(rng.getrandbits(32)) >> rng.randrange(32) for _ in range(count)]


PAIRS = [*itertools.product(EDGES, EDGES), *zip(numbers(1), numbers(2), strict=True)]


def towards_zero(a, b):
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def test_unsigned_division(call):
    for a, b in ((a % 2**32, b % 2**32) for a, b in PAIRS):
        out = call("udivide", a, b)
        assert (out.r0, out.r1) == (divmod(a, b) if b else (0, a))


def test_signed_division(call):
    for a, b in PAIRS:
        quotient = towards_zero(a, b) if b else 0
        out = call("divide", a, b)
        assert (signed(out.r0), signed(out.r1)) == (signed(quotient), a - quotient * b)


def test_fixed_multiplication(call):
    for a, b in PAIRS:
        assert call("fixed_mul", a, b).r0 == (a * b >> 16) % 2**32


def test_fixed_division_saturates(call):
    largest = 2**31 - 1
    for a, b in PAIRS:
        exact = towards_zero(a << 16, b) if b else -largest if a < 0 else largest
        assert signed(call("fixed_div", a, b).r0) == max(-largest, min(largest, exact)), (a, b)


def test_square_root(call):
    squares = [root * root + near for root in (1, 255, 46341, 65535) for near in (-1, 0, 1)]
    for n in (n % 2**32 for n in EDGES + squares + numbers(3)):
        assert call("square_root", n).r0 == math.isqrt(n)


def test_sine_and_cosine(call):
    for angle in [*range(0, 0x10000, 193), *numbers(4, 40)]:
        radians = angle % 0x10000 * math.tau / 0x10000
        assert abs(signed(call("sine", angle).r0) - 65536 * math.sin(radians)) <= 2
        assert abs(signed(call("cosine", angle).r0) - 65536 * math.cos(radians)) <= 2
    assert [signed(call("sine", n << 14).r0) for n in range(4)] == [0, 65536, 0, -65536]


def test_atan2(call):
    for x, y in PAIRS:
        error = call("atan2", x, y).r0 - math.atan2(y, x) * 0x10000 / math.tau
        assert abs((error + 0x8000) % 0x10000 - 0x8000) <= 1, (x, y)
    compass = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
    assert [call("atan2", *way).r0 for way in compass] == list(range(0, 0x10000, 0x2000))


def test_decimal_text(lib, call):
    for n in EDGES + numbers(5):
        length = call("format_decimal", n, "scratch").r0
        assert lib.read_bytes("scratch", length + 1) == f"{n}\0".encode()


def scramble(n):
    n = (n ^ n >> 16) * 0x85EBCA6B % 2**32
    n = (n ^ n >> 13) * 0xC2B2AE35 % 2**32
    return n ^ n >> 16


def test_a_seed_fixes_the_sequence(call):
    for seed in (0, 1, 0xFFFFFFFF):
        call("random_seed", seed)
        expected = [scramble((seed + step * 0x9E3779B9) % 2**32) for step in range(1, 21)]
        assert [call("random").r0 for _ in range(10)] == expected[:10]
        assert [call("random_below", 1000).r0 for _ in range(10)] == [
            n * 1000 >> 32 for n in expected[10:]
        ]
        assert call("random_hash", seed).r0 == scramble(seed)


def test_a_die_is_fair(call):
    counts = Counter(call("random_below", 6).r0 for _ in range(600))
    assert sorted(counts) == list(range(6))
    assert all(70 < count < 130 for count in counts.values())
