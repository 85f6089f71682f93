"""A fixed number of iterations of conjugate gradients on the five-point Laplacian."""

import numpy as np

from freshet_study.peers.problems.definition import HostArray, Problem
from freshet_study.peers.problems.generators import pattern

ITERATIONS = 20


class Csr(Problem):
    """The input is the right-hand side, and the result the last iterate. Both are flat."""

    kernel = "cg"
    variant = "csr"
    default_size = 2048
    quick_size = 64
    smallest_size = 16  # A smaller grid is solved before the last iteration, which then works on rounding errors.

    def freshet_variants(self) -> list[str]:
        return [self.variant, "fused"]

    def inputs(self) -> tuple[HostArray, ...]:
        return (pattern((self.size**2,), seed=1).astype(self.real) + self.real(0.5),)

    def answer(self, inputs: tuple[HostArray, ...]) -> HostArray:
        r = inputs[0].astype(np.float64).reshape(self.size, self.size)
        x, p, square = np.zeros_like(r), r.copy(), np.vdot(r, r)
        for _ in range(ITERATIONS):
            q = 4 * p
            for to, source in ((q, p), (q.T, p.T)):
                to[1:] -= source[:-1]
                to[:-1] -= source[1:]
            alpha = square / np.vdot(p, q)
            x += alpha * p
            r -= alpha * q
            previous, square = square, np.vdot(r, r)
            p = r + square / previous * p
        return x.ravel()

    def check(self, result: HostArray) -> float:
        return float(self.inputs()[0].astype(np.float64) @ result)

    def tolerance(self) -> float:
        return 1e-10 if self.precision == "double" else 1e-4

    def bytes(self) -> int:
        return (15 * self.word + 24) * ITERATIONS * self.size**2

    def flops(self) -> int:
        return 20 * ITERATIONS * self.size**2

    def elements(self) -> int:
        return 16 * self.size**2  # five vectors, and the matrix with its indices
