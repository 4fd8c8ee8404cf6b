"""What each `given` assumes. Trusted: see docs/prover.md. A source that is not listed here is unknown."""

from collections.abc import Mapping
from typing import Any

from theorems.kit.arguments import SHORTER, SURPLUS, Argument, Drawn, Solved, drawn
from theorems.prover.indices import ZERO, Axis, position
from theorems.prover.outcomes import Stop
from theorems.prover.signs import ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs
from theorems.prover.symbols import Context, Shuffle, Symbol
from theorems.prover.values import Unknown

# An option that is not listed might widen what its source draws.
OPTIONS = {"centred", "condition", "like", "near", "of", "varying", "by", "center", "ddof", "keep", "new"}
FREE = ("data", "cloud", "linear_map", "matrix", "perturbation", "spread_columns")
SPECTRUM = {"symmetric": ANY, "semidefinite": NONNEGATIVE, "positive_definite": POSITIVE}
ENTRIES = {"number": NONZERO, "positive": POSITIVE, "share": POSITIVE, "descending": NONNEGATIVE}
OTHERS = ("vector", "unit_vector", "between", "frame", "orthogonal", "permutation", "count", "ddof")
IN_WORDS = {NONZERO: "≠ 0", POSITIVE: "> 0", NONNEGATIVE: "≥ 0"}


class Assumptions:
    """The symbol of each argument that comes from `given`, and all that is assumed of them.

    Of two decompositions of one matrix, the first is a rewrite and the second only a fact. `backwards` has
    them the other way round. Without `rewrites`, each assumption is only listed.
    """

    def __init__(self, sources: Mapping[str, Argument], *, backwards: bool, rewrites: bool = True) -> None:
        self.context, self.sources, self.rewrites = Context(), drawn(sources), rewrites
        self.values: dict[str, Any] = {}
        self.words: list[str] = []
        self.statements: list[tuple[Symbol, Signs]] = []
        self.decompositions: dict[tuple[str, Any], tuple[Symbol, Symbol]] = {}
        solved = [(name, source) for name, source in sources.items() if isinstance(source, Solved)]
        self.names = {(source.kind, source.of, source.options.get("by")): name for name, source in solved}
        self._sizes()
        for name, source in [*self.sources.items(), *(reversed(solved) if backwards else solved)]:
            value = None
            if source.options.keys() <= OPTIONS:
                value = self._drawn(name, source) if isinstance(source, Drawn) else self._solved(name, source)
            self.values[name] = Unknown(f"nothing is known of {name}") if value is None else value
        self.values |= {name: x.normalised() for name, x in self.values.items() if isinstance(x, Symbol)}
        for statement, signs in self.statements:
            statement.normalised().learn(signs)

    def _sizes(self) -> None:
        owners = {name: source.own for name, source in self.sources.items() if source.own}
        if owners.keys() & {"d", "n"}:
            raise Stop("a count or a frame is named d or n")
        labels = {name: "k" if self.sources[name].shape else name for name in owners}
        labels = {"d": "d", "n": "n", SHORTER: SHORTER, **labels}
        self.size = {size: position(self.context.name(label, NONNEGATIVE)) for size, label in labels.items()}
        self.context.sizes.floors = {place.size: set() for place in self.size.values()}
        for size, floor, more in [(SHORTER, "", 1), ("d", SHORTER, 0), ("n", SHORTER, 0)]:
            self._at_least(size, floor, more)
        for name, own in owners.items():
            self._at_least(name, "", own.least)
            for size in (*own.within, *([SHORTER] if {"d", "n"} <= set(own.within) else [])):
                self._at_least(size, name, int(own.proper))
            sign, most = "<" if own.proper else "≤", ", ".join(self.size[size].size for size in own.within)
            width = f"{name} has {self.size[name].size} columns, and " if self.sources[name].shape else ""
            self.words.append(f"{width}{own.least} ≤ {self.size[name].size} {sign} {most}")
        for source in self.sources.values():
            for size, least in source.least.items():
                self._at_least(*(("n", "d") if size == SURPLUS else (size, "")), least)
                self.words.append(f"{self.size[size].size if size in self.size else size} ≥ {least}")

    def _at_least(self, size: str, floor: str, more: int) -> None:
        self.context.sizes.floors[self.size[size].size].add((self.size[floor] if floor else ZERO).plus(more))
        self.context.learn_sizes()

    def _drawn(self, name: str, source: Drawn) -> Any:
        kind, options = source.kind, source.options
        if kind in ("count", "ddof"):
            return self._array("", name).shape[0]
        if kind not in (*FREE, *SPECTRUM, *ENTRIES, *OTHERS):
            return None
        A = self._array(name, *source.shape, signs=ENTRIES.get(kind, ANY), descends=kind == "descending")
        if kind in SPECTRUM:
            self.context.symmetric.add(_name(A))
            self._assume(f"{name} is symmetric", A - A.T, NULL)
            if kind != "symmetric" or options["condition"]:
                self._decompose(name, "spectrum", A)
        elif kind == "cloud":  # any matrix is its mean plus deviations that sum to 0
            m, D = self._array(f"mean({name})", "d"), self._array(f"centred({name})", "d", "n")
            self._rewrite("", A, m[:, None] + D)
            self._rewrite("", D.sum(axis=1), 0)
            if options["varying"]:
                D = A - A.mean(axis=1)[:, None]
                self._assume(f"the columns of {name} are not all equal", (D * D).sum(), POSITIVE)
        elif kind == "data" and options["centred"]:
            self._rewrite(f"the columns of {name} sum to 0", A.sum(axis=1), 0)
        elif kind == "vector":
            self._assume(f"{name} ≠ 0", A @ A, POSITIVE)
        elif kind == "unit_vector":
            self._rewrite(f"‖{name}‖ = 1", A @ A, 1)
        elif kind == "share":
            self._assume(f"{name} < 1", 1 - A, POSITIVE)
        elif kind == "between":
            self._assume(f"{name} ≤ 1", 1 - A, NONNEGATIVE)
            self._assume(f"−1 ≤ {name}", 1 + A, NONNEGATIVE)
        elif kind in ("frame", "orthogonal"):
            self._orthonormal(A)
        elif kind == "permutation":
            P = self._array(f"P({name})", *source.shape, *source.shape, signs=NONNEGATIVE)
            self._orthonormal(P)
            self._rewrite(f"{_name(P)} is the matrix that shuffles by {name}", P.sum(axis=0), 1)
            self._rewrite("", P.sum(axis=1), 1)
            return Shuffle(P)
        return A

    def _solved(self, name: str, source: Solved) -> Any:
        of, kind = source.of or "", source.kind
        if of not in self.sources or not isinstance(X := self.values[of], Symbol):
            return None
        origin, X = self.sources[of], X.normalised()
        if kind in ("spectrum", "eigenbasis") and origin.kind in SPECTRUM:
            values, Q = self._decompose(of, "spectrum", X)
            return values if kind == "spectrum" else Q
        for method in (("eigenvalues", "eigenvectors"), ("singular_values", "singular_vectors")):
            if kind in method and origin.kind in ("data", "linear_map"):
                return self._decompose(of, method[0], X if origin.kind == "data" else X.T)[method.index(kind)]
        is_centred = origin.kind == "cloud" or origin.options.get("centred")
        if "center" in source.options and (is_centred if source.options["center"] else origin.kind == "data"):
            return self._output(name, source, X)
        return None

    def _output(self, name: str, source: Solved, X: Symbol) -> Any:
        """Of a PCA. Each is a formula in the eigenvalues and axes of the scatter matrix."""
        options, unknown = source.options, Unknown(f"nothing is known of {name}")
        m = X.mean(axis=1) if options["center"] else 0 * X[:, 0]
        if source.kind == "pca.mean":
            self.words.append(f"{name} is " + (f"the mean of {source.of}" if options["center"] else "0"))
            return m
        every, Q = self._decompose(source.of or "", options["by"], X - m[:, None])
        kept = slice(self.values.get(options["keep"], unknown) if options["keep"] else None)
        lam, Q, ddof = every[kept], Q[:, kept], options["ddof"]
        if isinstance(lam, Unknown):
            return None
        if source.kind == "pca.variances" and isinstance(ddof, int):
            self._at_least("n", "", ddof + 1)
            self.words.append(f"n > {ddof}")
        Y = self.values.get(options["new"], unknown) if options["new"] else X
        words, formula = {
            "pca.axes": ("", lambda: Q),
            "pca.count": ("", lambda: lam.shape[0]),
            "pca.variances": (f"{{λ}}/(n − {ddof})", lambda: lam / (X.shape[1] - self._number(ddof))),
            "pca.singular_values": ("√{λ}", lam.root),
            "pca.ratios": ("{λ}/Σ{λ}", lambda: lam / every.sum()),
            "pca.scores": ("{Q}ᵀ(x − m) for each sample x", lambda: Q.T @ (Y - m[:, None])),
            "pca.reconstruction": ("m + {Q}{Q}ᵀ(x − m) for each sample x", lambda: m[:, None] + Q @ (Q.T @ (Y - m[:, None]))),
        }.get(source.kind, ("", lambda: None))
        self.words += [f"{name} is {words.format(λ=_name(every), Q=_name(Q))}"] if words else []
        return formula()

    def _number(self, given: int | str) -> Any:
        return self.values.get(given, Unknown(f"nothing is known of {given}")) if isinstance(given, str) else given

    def _decompose(self, of: str, method: Any, A: Symbol) -> tuple[Symbol, Symbol]:
        """The spectral theorem: for a symmetric A, or for AAᵀ. A PCA has only min(d, n) of its axes."""
        if (of, method) in self.decompositions:
            return self.decompositions[of, method]
        origin, is_pca = self.sources[of], not isinstance(method, str)
        is_first = all(matrix != of for matrix, _ in self.decompositions)
        signs = SPECTRUM.get(origin.kind, NONNEGATIVE) - (NULL if origin.options["condition"] else Signs())
        rows = "d" if method != "spectrum" else origin.shape[0]
        count = SHORTER if is_pca else rows
        vectors = {"spectrum": "eigenbasis", "eigenvalues": "eigenvectors", "singular_values": "singular_vectors"}
        values = self._array(self.names.get((method, of, None), "λ"), count, signs=signs, descends=True)
        Q = self._array(self.names.get(("pca.axes", of, method) if is_pca else (vectors[method], of, None), "Q"), rows, count)
        self._orthonormal(Q)
        lam = values**2 if method == "singular_values" else values
        S, diagonal = A if method == "spectrum" else A @ A.T, lam * self.context.identity(lam.axes[0])
        subject = of if method == "spectrum" else f"the scatter matrix of {of}"
        words = f"{subject} is {_name(Q)}·diag({_name(values)}{'²' if lam is not values else ''})·{_name(Q)}ᵀ"
        if is_first and is_pca:  # the scores Z = QᵀA, in which the two assumptions below are rewrites
            Z = self._array("Z", count, "n")
            self._rewrite("", Z @ Z.T, diagonal)
            if origin.kind == "cloud" or origin.options["centred"]:
                self._rewrite("", Z.sum(axis=1), 0)
            self._rewrite("", A, Q @ Z)
        elif is_first:
            self._rewrite("", S, Q * lam @ Q.T)
        self._assume(f"{words} (the spectral theorem)", S - Q * lam @ Q.T, NULL)
        self._assume("", S @ Q - Q * lam, NULL)
        if is_pca:
            self._assume(f"the columns of {_name(Q)} span the deviations of {of}", A - Q @ (Q.T @ A), NULL)
        elif signs <= NONZERO:
            self.context.inverses.append((S, Q / lam @ Q.T))
        self.decompositions[of, method] = values, Q
        return values, Q

    def _orthonormal(self, Q: Symbol) -> None:
        rows, columns = Q.axes
        self._rewrite(f"{_name(Q)}ᵀ{_name(Q)} = I", Q.T @ Q, self.context.identity(columns))
        if rows == columns:
            self._rewrite(f"{_name(Q)}{_name(Q)}ᵀ = I", Q @ Q.T, self.context.identity(rows))
            self.context.inverses += [(Q, Q.T), (Q.T, Q)]

    def _array(self, name: str, *shape: str, signs: Signs = ANY, descends: bool = False) -> Symbol:
        A = self.context.array(name, tuple(Axis(ZERO, self.size[size]) for size in shape), signs)
        if signs != ANY:
            self._assume(f"{_name(A)} {IN_WORDS[signs]}", A, signs)
        if descends:
            self.context.descending.add(_name(A))
            self.words.append(f"{_name(A)} descends")
        return A

    def _assume(self, words: str, statement: Symbol, signs: Signs) -> None:
        self.words += [words] if words else []
        self.statements.append((statement, signs))
        statement.learn(signs)

    def _rewrite(self, words: str, left: Symbol, right: Any) -> None:
        self._assume(words, left - right, NULL)
        if self.rewrites:
            [term] = left.terms
            self.context.add_rule(term, self.context.number(right).terms)


def _name(array: Symbol) -> str:
    [((name, _),)] = array.terms
    return name
