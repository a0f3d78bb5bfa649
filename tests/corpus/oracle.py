"""The corpus's answers, worked out by networkx from the state graph, with none of the engines."""

import networkx as nx

END = object()


def state_graph(problem, depth):
    """Every state within `depth` steps of the start, with a free step from each goal to `END`."""
    start = problem.propagate(problem.initial())
    graph, layer = nx.MultiDiGraph(), [start]
    graph.add_node(start)
    for _ in range(depth + 1):
        states, layer = layer, []
        for state in states:
            if problem.is_goal(state):
                graph.add_edge(state, END, weight=0)
                continue
            for _, child, weight in problem.successors(state):
                if (child := problem.propagate(child)) is not None:
                    if child not in graph:
                        layer.append(child)
                    graph.add_edge(state, child, weight=weight)
    return graph, start


def answer(entry):
    problem, objective = entry.problem(), entry.options.get("objective")
    # The calculator reaches a million states; its answer lies well within ten steps.
    graph, start = state_graph(problem, depth=10 if entry.name == "calculator" else 1000)
    if entry.engine == "count_solutions" or objective == "count":
        return sum(1 for _ in nx.all_simple_edge_paths(graph, start, END))
    if objective == "max" and entry.engine == "dp":
        return -nx.bellman_ford_path_length(graph, start, END, weight=_negated)
    if objective == "max":
        return max(nx.path_weight(graph, path, "weight") for path in nx.all_simple_paths(graph, start, END))
    return nx.dijkstra_path_length(graph, start, END)


def _negated(_source, _target, edges):
    return -max(edge["weight"] for edge in edges.values())
