"""Run `pyast optimize --explain examples/fold_me.py` to see what becomes of each line."""

SECONDS_A_DAY = 24 * 60 * 60
MASK = (1 << 64) - 1
RULER = "-" * 20
TITLE = f"{'report':>8} v{1 + 1}.{'0123'[2:]}"
# Too large to fold, so it is left for run time.
GOOGOL = 10**100


def describe(name: str, size: int) -> str:
    if 2**10 != 1024:
        print("arithmetic is broken")
    if name in {"yes", "no"} and size > 4 * 1024:
        return "%s is large: %r" % (name, size)  # noqa: UP031
    return name if 1 < 2 <= 2 else "never"


print(TITLE, RULER, describe("yes", SECONDS_A_DAY), MASK < GOOGOL)
