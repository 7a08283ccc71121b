"""Finding the cycles of a directed graph. An edge is on a cycle if its ends can reach each other.

>>> components({"a": ["b"], "b": ["a"], "c": ["b"]})
[['a', 'b'], ['c']]
"""


def components(sources: dict[str, list[str]]) -> list[list[str]]:
    """Return the strongly connected components, in topological order.

    A component is a group of names that can all reach each other. We use Kosaraju's algorithm,
    whose two searches take time linear in the number of edges.
    """
    targets: dict[str, list[str]] = {name: [] for name in sources}
    for name in sources:
        for source in sources[name]:
            targets[source].append(name)

    seen: set[str] = set()
    finished = [name for start in sources for name in _search(start, targets, seen)]
    # The name that finished last can be reached only from its own group, so a search against the
    # direction of the edges finds exactly that group. The same then holds for the remaining names.
    seen = set()
    groups = [_search(start, sources, seen)[::-1] for start in reversed(finished)]
    return [group for group in groups if group]


def _search(start: str, edges: dict[str, list[str]], seen: set[str]) -> list[str]:
    """Depth-first search. Return the unseen names reachable from `start`, in finishing order."""
    finished, waiting = [], [(start, False)]
    while waiting:
        name, is_finished = waiting.pop()
        if is_finished:
            finished.append(name)
        elif name not in seen:
            seen.add(name)
            waiting.append((name, True))  # popped again after all the names that it leads to
            waiting += [(other, False) for other in reversed(edges[name]) if other not in seen]
    return finished
