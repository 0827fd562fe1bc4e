"""Reading a graph whose lines hold the two ends of an edge, a vertex alone, or # and a comment."""

from typing import Any

from witness.errors import InputError, quoted
from witness.formats.files import FilePath, file_name, read_text


def read_edges(path: FilePath, directed: bool) -> Any:
    """Read a list of edges into a networkx graph, with the vertices in order of first appearance."""
    import networkx as nx

    graph = nx.DiGraph() if directed else nx.Graph()
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        ends = [] if line.lstrip().startswith("#") else line.removesuffix(" {}").split()
        if len(ends) > 2 or any("," in end or ";" in end for end in ends):
            raise InputError(
                f"{file_name(path)}, line {number} is {quoted(line)}. "
                "Write an edge as two vertices with a space between, and no weight."
            )
        nx.add_path(graph, ends)
    if not graph:
        raise InputError(f"{file_name(path)} has no vertices. Write an edge on each line, such as: a b")
    return graph
