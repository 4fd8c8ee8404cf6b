"""What each `given` assumes. Trusted: see docs/prover.md. A source that is not listed here is unknown."""

from collections.abc import Callable, Mapping
from typing import Any

from theorems.kit.arguments import SHORTER, SURPLUS, Argument, Drawn, Solved
from theorems.prover.ledger import Ledger, name_of
from theorems.prover.signs import ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE
from theorems.prover.symbols import Shuffle, Symbol
from theorems.prover.values import Unknown

# An option that is not listed might widen what its source draws.
OPTIONS = {"centred", "condition", "like", "near", "of", "varying", "by", "center", "ddof", "keep", "new"}
ENTRIES = {"number": NONZERO, "positive": POSITIVE, "share": POSITIVE, "descending": NONNEGATIVE}
SPECTRUM = {"symmetric": ANY, "semidefinite": NONNEGATIVE, "positive_definite": POSITIVE}
VECTORS = {"spectrum": "eigenbasis", "eigenvalues": "eigenvectors", "singular_values": "singular_vectors"}


class Assumptions(Ledger):
    """The symbol of each argument that comes from `given`, and all that is assumed of them.

    Of two decompositions of a matrix, the first (`backwards`, the last) is a rewrite and the other a fact.
    """

    def __init__(self, sources: Mapping[str, Argument], *, backwards: bool, rewrites: bool = True) -> None:
        super().__init__(sources, rewrites)
        self.decompositions: dict[tuple[str, Any], tuple[Symbol, Symbol, Symbol]] = {}
        self._sizes()
        solved = [(name, source) for name, source in sources.items() if isinstance(source, Solved)]
        for name, source in [*self.drawn.items(), *(reversed(solved) if backwards else solved)]:
            self.enter(name, source)
        self.refresh()

    def enter(self, name: str, source: Drawn | Solved) -> None:
        if source.options.keys() <= OPTIONS:
            value = self._drawn(name, source) if isinstance(source, Drawn) else self._solved(name, source)
            self.values[name] = self.values[name] if value is None else value

    def _sizes(self) -> None:
        for size, floor, more in [(SHORTER, "", 1), ("d", SHORTER, 0), ("n", SHORTER, 0)]:
            self.at_least(size, floor, more, silently=True)
        for name, source in self.drawn.items():
            if own := source.own:
                self.at_least(name, "", own.least)
                for size in [SHORTER] if set(own.within) == {"d", "n"} else own.within:
                    self.at_least(size, name, int(own.proper))
            for size, least in source.least.items():
                self.at_least(*(("n", "d") if size == SURPLUS else (size, "")), least)

    def _drawn(self, name: str, source: Drawn) -> Any:
        kind, options = source.kind, source.options
        if kind in ("count", "ddof"):
            return self.number(name)
        A = self.array(name, *source.shape, signs=ENTRIES.get(kind, ANY), descends=kind == "descending")
        if kind in SPECTRUM:
            self.context.symmetric.add(name_of(A))
            self.assume(f"{name} is symmetric", A - A.T, NULL)
            if kind != "symmetric" or options["condition"]:
                self._decompose(name, "spectrum", A)
        elif kind == "cloud":  # any matrix is its mean, plus deviations that sum to 0
            m, D = self.array(f"mean({name})", "d"), self.array(f"centred({name})", "d", "n")
            self.rewrite("", A, m[:, None] + D)
            self.rewrite("", D.sum(axis=1), 0)
            if options["varying"]:
                D = A - A.mean(axis=1)[:, None]
                self.assume(f"the columns of {name} are not all equal", (D * D).sum(), POSITIVE)
        elif kind == "data" and options["centred"]:
            self.rewrite(f"the columns of {name} sum to 0", A.sum(axis=1), 0)
        elif kind == "vector":
            self.assume(f"{name} ≠ 0", A @ A, POSITIVE)
        elif kind == "unit_vector":
            self.rewrite(f"‖{name}‖ = 1", A @ A, 1)
        elif kind == "share":
            self.assume(f"{name} < 1", 1 - A, POSITIVE)
        elif kind == "between":
            self.assume(f"−1 ≤ {name}", 1 + A, NONNEGATIVE)
            self.assume(f"{name} ≤ 1", 1 - A, NONNEGATIVE)
        elif kind in ("frame", "orthogonal"):
            self._orthonormal(A)
        elif kind == "permutation":
            P = self.array(f"P({name})", "n", "n", signs=NONNEGATIVE)
            self.rewrite(f"{name} shuffles as the matrix {name_of(P)} does", P.sum(axis=0), 1)
            self.rewrite(f"each row and column of {name_of(P)} sums to 1", P.sum(axis=1), 1)
            return Shuffle(self._orthonormal(P))
        elif kind not in ("data", "linear_map", "matrix", "perturbation", "real", "spread_columns", *ENTRIES):
            return None
        return A

    def _solved(self, name: str, source: Solved) -> Any:
        of, kind = source.of or "", source.kind
        if of not in self.drawn or not isinstance(X := self.values[of], Symbol):
            return None
        origin = self.drawn[of]
        for values, vectors in VECTORS.items():
            origins = SPECTRUM if values == "spectrum" else ("data", "linear_map")
            if kind in (values, vectors) and origin.kind in origins:
                lam, Q, _ = self._decompose(of, values, X.T if origin.kind == "linear_map" else X)
                return lam if kind == values else Q
        is_centred = origin.kind == "cloud" or origin.options.get("centred")
        if "center" in source.options and (is_centred if source.options["center"] else origin.kind == "data"):
            return self._output_of_pca(name, source, X.normalised())
        return None

    def _output_of_pca(self, name: str, source: Solved, X: Symbol) -> Any:
        options, ddof = source.options, source.options["ddof"]
        m = X.mean(axis=1)[:, None] if options["center"] else 0 * X[:, :1]
        if source.kind == "pca.mean":
            self.words.append(f"{name} is " + (f"the mean of {source.of}" if options["center"] else "0"))
            return m[:, 0]
        every, axes, equation = self._decompose(source.of or "", options["by"], X - m)
        kept = slice(self.values[options["keep"]] if options["keep"] else None)
        lam, Q, Y = every[kept], axes[:, kept], self.values[options["new"]] if options["new"] else X
        divisor = X.shape[1] - (self.values[ddof] if isinstance(ddof, str) else ddof)
        if source.kind == "pca.variances" and isinstance(ddof, int):
            self.at_least("n", "", ddof + 1)
            self.assume("", equation / divisor, NULL)
        formulas: dict[str, tuple[str, Callable[[], Any]]] = {
            "pca.axes": ("", lambda: Q),
            "pca.count": ("the number of axes kept", lambda: lam.shape[0]),
            "pca.variances": (f"{{λ}}/(n − {ddof})", lambda: lam / divisor),
            "pca.singular_values": ("√{λ}", lambda: lam.root()),
            "pca.ratios": ("{λ}/Σ{λ}", lambda: lam / every.sum()),
            "pca.scores": ("{Q}ᵀ(x − m) for each sample x", lambda: Q.T @ (Y - m)),
            "pca.reconstruction": ("m + {Q}{Q}ᵀ(x − m) for each sample x", lambda: m + Q @ (Q.T @ (Y - m))),
        }
        has_samples = isinstance(Y, Symbol) and Y.axes[:-1] == X.axes[:1]  # or Y − m would broadcast
        if source.kind not in formulas or isinstance(lam, Unknown) or not has_samples:
            return None
        words, formula = formulas[source.kind]
        self.words += [f"{name} is {words.format(λ=name_of(every), Q=name_of(axes))}"] if words else []
        return formula()

    def _decompose(self, of: str, method: Any, A: Symbol) -> tuple[Symbol, Symbol, Symbol]:
        """The spectral theorem, for a symmetric A or for AAᵀ: the values, the vectors, and S − QΛQᵀ."""
        if (of, method) in self.decompositions:
            return self.decompositions[of, method]
        origin, is_pca, is_root = self.drawn[of], method not in VECTORS, method == "singular_values"
        rows = origin.shape[0] if method == "spectrum" else "d"
        count, signs = SHORTER if is_pca else rows, SPECTRUM.get(origin.kind, NONNEGATIVE)
        signs = signs - NULL if origin.options["condition"] else signs
        values = self.array(self.argument(method, of) or "λ", count, signs=signs, descends=True)
        label = self.argument("pca.axes", of, method) if is_pca else self.argument(VECTORS[method], of)
        Q, lam = self._orthonormal(self.array(label or "Q", rows, count)), values**2 if is_root else values
        S, subject = (A, of) if method == "spectrum" else (A @ A.T, f"the scatter matrix of {of}")
        is_first, q = all(matrix != of for matrix, _ in self.decompositions), name_of(Q)
        if is_first and is_pca:  # in terms of the scores Z = QᵀA, what is assumed below can be rewritten
            Z = self.array("Z", count, "n")
            self.rewrite("", Z @ Z.T, lam * self.context.identity(lam.axes[0]))
            if origin.kind == "cloud" or origin.options["centred"]:
                self.rewrite("", Z.sum(axis=1), 0)
            self.rewrite("", A, Q @ Z)
        elif is_first:
            self.rewrite("", S, Q * lam @ Q.T)
        diagonal, equation = name_of(values) + ("²" if is_root else ""), S.normalised() - Q * lam @ Q.T
        self.assume(f"{subject} is {q}·diag({diagonal})·{q}ᵀ, by the spectral theorem", equation, NULL)
        self.assume("", S @ Q - Q * lam, NULL)
        if is_pca:
            self.assume(f"the columns of {q} span the deviations of {of}", A - Q @ (Q.T @ A), NULL)
        elif signs <= NONZERO:
            self.context.inverses.append((S, Q / lam @ Q.T))
        self.refresh()
        return self.decompositions.setdefault((of, method), (values, Q, equation))

    def _orthonormal(self, Q: Symbol) -> Symbol:
        (rows, columns), q = Q.axes, name_of(Q)
        self.rewrite(f"{q}ᵀ{q} = I", Q.T @ Q, self.context.identity(columns))
        if rows == columns:
            self.rewrite(f"{q}{q}ᵀ = I", Q @ Q.T, self.context.identity(rows))
            self.context.inverses += [(Q, Q.T), (Q.T, Q)]
        return Q
