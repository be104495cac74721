"""Writes a system for statewave, SPIN and Rumur."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from datasets.system import Change, System

Edge = tuple[int, str, int]


def aut_text(initial: int, states: int, edges: Iterable[Edge]) -> str:
    lines = [f'({source}, "{label}", {target})\n' for source, label, target in edges]
    return f"des ({initial}, {len(lines)}, {states})\n" + "".join(lines)


def write_network(
    path: Path,
    mode: str,
    automata: Mapping[str, str],
    vectors: Iterable[tuple[Mapping[str, str], str]],
) -> Path:
    """Writes the AUT texts beside `path`. A vector is each mover's action, and the result."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for name, text in automata.items():
        (path.parent / f"{name}.aut").write_text(text)
    lines = [
        " * ".join(f'"{movers[name]}"' if name in movers else "_" for name in automata)
        + f' -> "{result}"'
        for movers, result in vectors
    ]
    files = " || ".join(f'"{name}"' for name in automata)
    path.write_text(f"{mode} par using\n" + ",\n".join(lines) + f"\nin {files} end par\n")
    return path


def write_exp(system: System, folder: Path) -> Path:
    """Each variable is a component, and each move a vector."""
    edges: dict[str, list[Edge]] = {name: [] for name in system.sizes}
    for move, changes in system.moves.items():
        for change in changes:
            edges[change.variable] += [
                (value, move, value if change.after is None else change.after)
                for value in change.before
            ]
    automata = {
        name: aut_text(system.initial.get(name, 0), size, edges[name])
        for name, size in system.sizes.items()
    }
    vectors = [
        ({change.variable: move for change in changes}, move)
        for move, changes in system.moves.items()
    ]
    return write_network(folder / "model.exp", "label", automata, vectors)


def _guard(changes: list[Change], equals: str, either: str, both: str) -> str:
    return both.join(
        "(" + either.join(f"{change.variable} {equals} {value}" for value in change.before) + ")"
        for change in changes
    )


def _effect(changes: list[Change], becomes: str) -> str:
    return "; ".join(f"{c.variable} {becomes} {c.after}" for c in changes if c.after is not None)


def promela_text(system: System, processes: bool = False) -> str:
    """One process with one d_step a move, so that SPIN stores no other state.

    SPIN is quicker with bytes than with bit fields. Its fairness is to processes, so with
    `processes` the moves whose first change is to the same variable make one.
    """
    variables = "".join(f"byte {name} = {system.initial.get(name, 0)};\n" for name in system.sizes)
    loops: dict[str, str] = {}
    for changes in system.moves.values():
        name = f"{changes[0].variable}_moves" if processes else "moves"
        step = f"{_guard(changes, '==', ' || ', ' && ')} -> {_effect(changes, '=')}"
        loops[name] = loops.get(name, "") + f"  :: d_step {{ {step} }}\n"
    return variables + "".join(
        f"active proctype {name}() {{\n  do\n{moves}  od\n}}\n" for name, moves in loops.items()
    )


def murphi_text(system: System) -> str:
    variables = "".join(f"  {name}: 0 .. {size - 1};\n" for name, size in system.sizes.items())
    start = "".join(f"  {name} := {system.initial.get(name, 0)};\n" for name in system.sizes)
    rules = "".join(
        f'rule "{move}" {_guard(changes, "=", " | ", " & ")} ==> '
        f'begin {_effect(changes, ":=")}; end;\n'
        for move, changes in system.moves.items()
    )
    return f"var\n{variables}startstate begin\n{start}end;\n{rules}"
