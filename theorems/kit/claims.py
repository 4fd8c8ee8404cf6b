"""What a theorem is, and what a pitfall is."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hypothesis.strategies import SearchStrategy

from theorems.kit.arguments import OWN, SHORTER, Argument, Drawn, Solved, drawn, parameters
from theorems.kit.literals import Printable
from theorems.kit.steps import Steps

Body = Callable[..., Steps]

# These kinds are made by changing the input that they are near, which must so be of their kind already.
_NEIGHBOURS = {"symmetric": ("symmetric", "semidefinite", "positive_definite"), "orthogonal": ("orthogonal",)}
# The option of an input that takes its shape from what a strategy draws. The prover knows nothing of it.
_SHAPELESS = "shapeless"
_HEADING = re.compile(r"^(Claim|Proof|On paper|Remark|Tempting|Counterexample|Repair)\.\s+", re.MULTILINE)


@dataclass(frozen=True, eq=False, repr=False)
class Witness(Printable):
    """Exact inputs at which one named step of a theorem is false."""

    why: str
    at: str
    changes: Mapping[str, Any]  # to the worked example's inputs
    sides: tuple[Any, Any] | None
    instead: Callable[..., Any] | None  # a wrong right-hand side for the step


@dataclass(eq=False, repr=False)
class Claim(Printable):
    """A body that yields steps. The docstring of its module says in words what they show."""

    body: Body
    arguments: Mapping[str, Argument]
    inputs: Mapping[str, Any] | None  # of the worked example, or of the counterexample
    name: str = ""  # the module's, once loaded

    @property
    def label(self) -> str:
        """What its results and its proof are called: its name, or until it is loaded, its body's."""
        return self.name or self.body.__name__

    @property
    def path(self) -> Path:
        return Path(self.body.__code__.co_filename)

    @property
    def target(self) -> str:
        """What selects this claim, and no other, on the command line."""
        if self.chapter:
            return self.name
        function = self.body.__name__
        return f"{self.path}:{function}" if self.name.endswith(f".{function}") else str(self.path)

    @property
    def chapter(self) -> str:
        """One of "derivation", "consequences" and "pitfalls", or "" for a file from outside the package."""
        package, _, rest = self.body.__module__.partition(".")
        return rest.partition(".")[0] if package == "theorems" else ""

    @property
    def text(self) -> str:
        return inspect.cleandoc(self.body.__doc__ or self.body.__globals__.get("__doc__") or "")

    @property
    def idea(self) -> str:
        """The first line of the text, without the backticks that mark its formulas."""
        return self.text.partition("\n")[0].replace("`", "") or self.name

    @property
    def sections(self) -> dict[str, str]:
        """The text under each heading, such as "Claim" and "Proof"."""
        _, *parts = _HEADING.split(self.text)
        sections: dict[str, str] = {}
        for heading, text in zip(parts[::2], parts[1::2], strict=True):
            sections[heading] = f"{sections.get(heading, '')}\n\n{text.strip()}".strip()
        return sections


@dataclass(eq=False, repr=False)
class Theorem(Claim):
    uses: tuple[str, ...] = ()
    witnesses: list[Witness] = field(default_factory=list)

    @property
    def takes_data(self) -> bool:
        """Whether a user's rows can stand for its inputs."""
        sources = self.arguments.values()
        has_strategy = any(isinstance(source, SearchStrategy) for source in sources)
        return not has_strategy and any(isinstance(source, Drawn) and source.take for source in sources)

    def example(self, /, **inputs: Any) -> None:
        """The worked example: tiny exact inputs at which every step holds."""
        self._check_names(inputs)
        self.inputs = inputs

    def fails(
        self,
        why: str,
        /,
        *,
        at: str,
        sides: tuple[Any, Any] | None = None,
        instead: Callable[..., Any] | None = None,
        **changes: Any,
    ) -> None:
        """A witness: with these changes to the worked example, the step named `at` is exactly false.

        To drop a hypothesis, change the inputs. To refute a variant of the step, give as `instead` a function
        of the arguments that computes its wrong right-hand side; the true one must then still hold.
        `sides` are the values that the false step must have, so that it cannot fail for some other reason.
        """
        self._check_names(changes)
        self.witnesses.append(Witness(why, at, changes, sides, instead))

    def _check_names(self, inputs: Mapping[str, Any]) -> None:
        if unknown := inputs.keys() - self.arguments.keys():
            raise TypeError(f"{self.body.__name__} has no argument named {', '.join(sorted(unknown))}")


@dataclass(eq=False, repr=False)
class Pitfall(Claim):
    of: tuple[str, ...] = ()


def theorem(*, uses: Sequence[str] = (), **arguments: Argument) -> Callable[[Body], Theorem]:
    """Make a theorem of a generator of steps. Each keyword says where the argument of that name comes from.

    `uses` names the theorems that the proof rests on.
    """
    earlier: dict[str, Argument] = {}
    for name, source in arguments.items():
        _check_source(name, source, earlier)
        earlier[name] = _placed(name, source, earlier) if isinstance(source, Drawn) else source
    return lambda body: Theorem(_checked(body, earlier), earlier, None, uses=_names(uses))


def pitfall(*, of: Sequence[str] = (), **inputs: Any) -> Callable[[Body], Pitfall]:
    """Make a pitfall of a generator of steps, which runs once, exactly, on these inputs.

    Its plain steps are hypotheses and repairs, and must hold. At least one step must be `refuted`.
    `of` names the theorems whose proofs it tempts.
    """
    arguments = {name: Drawn("literal") for name in inputs}
    return lambda body: Pitfall(_checked(body, arguments), arguments, inputs, of=_names(of))


def _names(names: Sequence[str]) -> tuple[str, ...]:
    """One name may stand alone, and is then not taken letter by letter."""
    return (names,) if isinstance(names, str) else tuple(names)


def _check_source(name: str, source: Argument, earlier: Mapping[str, Argument]) -> None:
    if isinstance(source, Solved) and source.of:
        if source.of not in earlier:
            raise TypeError(f"{name} is solved from {source.of}, which is not an earlier argument")
        origin = earlier[source.of]
        # Otherwise an exact run would be handed the answer to some other problem.
        if isinstance(origin, Drawn) and origin.plants and source.needs not in origin.plants:
            raise TypeError(f"{name} is solved from {source.of}, which must then be {source.needs}")
    elif not isinstance(source, Drawn | Solved | SearchStrategy):
        if not callable(source):
            raise TypeError(f"{name} must come from `given`, a Hypothesis strategy or a function")
        if inspect.signature(source).return_annotation in (Drawn, Solved):
            raise TypeError(f"{name} lacks its brackets: write {source.__name__}()")
        if missing := [needed for needed in parameters(source) if needed not in earlier]:
            raise TypeError(f"{name} is a function of {missing[0]}, which is not an earlier argument")


def _placed(name: str, source: Drawn, arguments: Mapping[str, Argument]) -> Drawn:
    """The source as the argument of this name, with each of its sizes called by the argument that owns it."""
    earlier = drawn(arguments)
    for related in (source.options.get(option) for option in ("of", "near", "like")):
        if related and not isinstance(arguments.get(related), Drawn | SearchStrategy):
            raise TypeError(f"{name} is related to {related}, which is not an earlier input that is drawn")

    near = source.options.get("near")
    neighbours = _NEIGHBOURS.get(source.kind)
    if near and neighbours and getattr(arguments[near], "kind", "") not in neighbours:
        raise TypeError(f"{name} is near {near}, which must then be given.{source.kind}()")

    def owner(size: str) -> str:
        if size in ("d", "n", SHORTER):
            return size
        if size == OWN:
            return name
        if size in earlier and earlier[size].kind in ("count", "frame", "spread_columns"):
            return size if earlier[size].own else earlier[size].shape[-1]
        raise TypeError(f'a size of {name} is "{size}", which is not "d", "n", or an earlier count or frame')

    model = source.options.get("of") or (None if source.shape else near)  # the input whose shape it takes
    shape = earlier[model].shape if model in earlier else tuple(map(owner, source.shape))
    own = source.own and replace(source.own, within=tuple(map(owner, source.own.within)))
    least = {name if size == OWN else size: value for size, value in source.least.items()}
    if source.kind == "frame" and not own and not _never_exceeds(shape[1], shape[0], earlier):
        raise TypeError(f"{name} cannot have the width {shape[1]}, which may exceed {shape[0]}")
    if source.shape and near in earlier and not _has_axes(earlier[near], shape[0]):
        raise TypeError(f"{name} is near {near}, which must then be a matrix with {shape[0]} rows or columns")
    is_shapeless = model and (model not in earlier or _SHAPELESS in earlier[model].options)
    options = {**source.options, _SHAPELESS: True} if is_shapeless else source.options
    return replace(source, shape=shape, options=options, own=own, least=least)


def _has_axes(source: Drawn, length: str) -> bool:
    return _SHAPELESS in source.options or (len(source.shape) == 2 and length in source.shape)


def _never_exceeds(size: str, bound: str, sources: Mapping[str, Drawn]) -> bool:
    own = sources[size].own if size in sources else None
    above = own.within if own else ("d", "n") if size == SHORTER else ()
    return size == bound or any(_never_exceeds(larger, bound, sources) for larger in above)


def _checked(body: Body, arguments: Mapping[str, Argument]) -> Body:
    if missing := [name for name in parameters(body) if name not in arguments]:
        raise TypeError(f"the decorator of {body.__name__} does not say where {missing[0]} comes from")
    return body
