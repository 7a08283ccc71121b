"""Which edges of a directed graph lie on a cycle? Those whose two ends can reach each other.

>>> components({"a": ["b"], "b": ["a"], "c": ["b"]})
[['a', 'b'], ['c']]
"""


def components(sources: dict[str, list[str]]) -> list[list[str]]:
    """The groups of names that can all reach each other, each group after those that feed it.

    This is Kosaraju's algorithm, whose two searches take time linear in the number of edges.
    """
    targets: dict[str, list[str]] = {name: [] for name in sources}
    for name in sources:
        for source in sources[name]:
            targets[source].append(name)

    seen: set[str] = set()
    finished = [name for start in sources for name in _search(start, targets, seen)]
    # The last to finish has nothing upstream but its own group. So going against the edges from
    # there collects exactly that group, and the same then holds for the last of the rest.
    seen = set()
    groups = [_search(start, sources, seen)[::-1] for start in reversed(finished)]
    return [group for group in groups if group]


def _search(start: str, edges: dict[str, list[str]], seen: set[str]) -> list[str]:
    """Depth-first search: the unseen names that `start` reaches, in the order they are finished."""
    finished, waiting = [], [(start, False)]
    while waiting:
        name, is_finished = waiting.pop()
        if is_finished:
            finished.append(name)
        elif name not in seen:
            seen.add(name)
            waiting.append((name, True))  # this comes up again after all that it leads to
            waiting += [(other, False) for other in reversed(edges[name]) if other not in seen]
    return finished
