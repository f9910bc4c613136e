"""Made-up words, for files of any size."""

import random


def sentences(count, seed=0):
    """Prose in which no sentence repeats."""
    generator = random.Random(seed)

    def word():
        return "".join(generator.choices("abcdefghilmnoprstu", k=generator.randint(2, 7)))

    return " ".join(" ".join(word() for _ in range(generator.randint(6, 24))).capitalize() + "." for _ in range(count))
