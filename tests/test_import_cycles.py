"""No module imports itself by way of others. `lint-imports` checks only the layers of whole packages."""

from graphlib import TopologicalSorter

import grimp


def test_the_modules_can_be_read_in_order():
    """Imports inside functions and under TYPE_CHECKING count too. A `CycleError` names the modules."""
    graph = grimp.build_graph("ragjury", "ragjury_gui", cache_dir=None)
    imported = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imported).static_order())
    assert order.index("ragjury.scoring.run") < order.index("ragjury.project.facade")
