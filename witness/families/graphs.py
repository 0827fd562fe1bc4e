"""Classes of a graph, whose instances are its vertices. Weights are ignored, and arcs lead forwards."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from witness.errors import InputError, quoted
from witness.families.building import as_integer, check_class_size, class_of
from witness.families.planes import field
from witness.model.numbers import whole
from witness.model.table.concept_class import ConceptClass
from witness.model.table.names import told_apart

if TYPE_CHECKING:
    import networkx as nx


def balls(graph: "nx.Graph") -> ConceptClass:
    """The vertices within each distance of each vertex of a networkx graph. Equal sets merge.

    >>> import networkx
    >>> balls(networkx.path_graph(3)).concepts
    ('B(0,0)', 'B(0,1)', 'B(0,2)', 'B(1,0)', 'B(2,0)', 'B(2,1)')
    """
    import networkx as nx

    bits, names = _bits_of(graph), dict[int, str]()
    for centre in graph:
        ball = 0
        for radius, layer in enumerate(nx.bfs_layers(graph, [centre])):
            ball += sum(bits[vertex] for vertex in layer)
            names.setdefault(ball, f"B({centre},{radius})")
        check_class_size(len(names), len(bits))
    return _class_of(names.items(), graph)


def neighbourhoods(graph: "nx.Graph", closed: bool = True) -> ConceptClass:
    """Each vertex of a networkx graph with its neighbours; unless `closed`, without itself. Equal sets merge.

    >>> import networkx
    >>> path = networkx.path_graph(3)
    >>> neighbourhoods(path).row("N[0]"), neighbourhoods(path, closed=False).concepts
    ((1, 1, 0), ('N(0)', 'N(1)'))
    """
    sets = _neighbours(graph, closed)
    return _class_of(((members, f"N[{v}]" if closed else f"N({v})") for v, members in sets.items()), graph)


def tournament(graph: "nx.DiGraph") -> ConceptClass:
    """The vertices that each vertex of a tournament beats, and the complements of these sets. NCTD is 1.

    >>> import networkx
    >>> tournament(networkx.DiGraph(["ab", "bc", "ac"])).row("~out(b)")
    (1, 1, 0)
    """
    import networkx as nx

    sets = _neighbours(graph, closed=False)
    if not graph.is_directed() or graph.is_multigraph() or not nx.is_tournament(graph):
        raise InputError("This is no tournament. Give a DiGraph with just one arc between any two vertices.")
    return _with_complements(sets)


def paley(q: int) -> ConceptClass:
    """The class of the tournament on the field of q elements in which x beats x plus each nonzero square.

    >>> paley(7).row("out(0)")
    (0, 1, 1, 0, 1, 0, 0)
    """
    q = whole(q, "q", least=3)
    if q % 4 != 3:
        raise InputError(f"q is {quoted(q)}. Give a prime power of the form 4k + 3, such as 7, 11, 19 or 27.")
    check_class_size(2 * q, q)
    plus, times = field(q)
    beaten = plus[:, times.diagonal()[1:]]
    return _with_complements({x: as_integer(np.isin(np.arange(q), beaten[x])) for x in range(q)})


def _bits_of(graph: Any) -> dict[Any, int]:
    import networkx as nx

    if not isinstance(graph, nx.Graph) or not len(graph):
        raise InputError(f"The graph is {quoted(graph)}. Give a networkx graph with at least one vertex.")
    check_class_size(len(graph), len(graph))
    return {vertex: 1 << place for place, vertex in enumerate(graph)}


def _neighbours(graph: Any, closed: bool) -> dict[Any, int]:
    bits = _bits_of(graph)
    return {v: sum(bits[other] for other in graph[v]) | (bits[v] if closed else 0) for v in graph}


def _with_complements(sets: dict[Any, int]) -> ConceptClass:
    check_class_size(2 * len(sets), len(sets))
    signs = ((0, ""), ((1 << len(sets)) - 1, "~"))
    return _class_of(
        ((each ^ flip, f"{sign}out({v})") for flip, sign in signs for v, each in sets.items()), sets
    )


def _class_of(named: Iterable[tuple[int, str]], vertices: Iterable[object]) -> ConceptClass:
    names: dict[int, str] = {}
    for members, name in named:
        names.setdefault(members, name)
    distinct = dict(zip(names, told_apart(names.values()), strict=True))
    return class_of(distinct, told_apart(map(str, vertices)))
