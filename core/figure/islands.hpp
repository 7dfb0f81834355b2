#pragma once

#include "core/figure/rows.hpp"

// An *island* is the trees that engaged contacts join, and is named by the first of them. Islands
// share no freedom, so each is solved by itself.
namespace undula::tank::figure {

UNDULA_HOST_DEVICE int island_of(const Figures& figures, int tree) {
  return figures.contact_count > 0 ? figures.space.islands[tree] : tree;
}

/// The tree that a contact moves on one side or, if that side stands still, on the other.
UNDULA_HOST_DEVICE int tree_moved(const Figures& figures, int contact, int side) {
  const Columns columns = columns_of(figures, contact);
  const int freedom = columns.freedoms[side == 0 ? 0 : columns.count - 1];
  return figures.model.links[link_of_freedom(figures.model, freedom)].tree;
}

UNDULA_HOST_DEVICE void find_islands(const Figures& figures) {
  const Counts& count = figures.model.count;
  int* islands = figures.space.islands;
  const auto first_of = [islands](int tree) {
    while (islands[tree] != tree) {
      tree = islands[tree];
    }
    return tree;
  };
  for (int tree = 0; tree < count.trees; ++tree) {
    islands[tree] = tree;
  }
  for (int contact = 0; contact < figures.contact_count; ++contact) {
    if (figures.space.rows[count.constraints + contact].engaged != 0) {
      const int a = first_of(tree_moved(figures, contact, 0));
      const int b = first_of(tree_moved(figures, contact, 1));
      islands[max(a, b)] = min(a, b);
    }
  }
  for (int tree = 0; tree < count.trees; ++tree) {
    islands[tree] = islands[islands[tree]];
  }
}

/// Calls `visit(tree)`, from the last to the first.
template <class Visitor>
UNDULA_HOST_DEVICE void for_each_tree_of(const Figures& figures, int island, Visitor&& visit) {
  const int last = figures.contact_count > 0 ? figures.model.count.trees - 1 : island;
  for (int tree = last; tree >= island; --tree) {
    if (island_of(figures, tree) == island) {
      visit(figures.model.trees[tree]);
    }
  }
}

template <class Visitor>
UNDULA_HOST_DEVICE void for_each_freedom_of(const Figures& figures, int island, Visitor&& visit) {
  for_each_tree_of(figures, island,
                   [&](const TreeModel& tree) { for_each_freedom(figures.model, tree, visit); });
}

/// Calls `visit(row)`, from the last to the first.
template <class Visitor>
UNDULA_HOST_DEVICE void for_each_row_of(const Figures& figures, int island, Visitor&& visit) {
  for (int contact = figures.contact_count - 1; contact >= 0; --contact) {
    if (island_of(figures, tree_moved(figures, contact, 0)) == island) {
      visit(figures.model.count.constraints + contact);
    }
  }
  for_each_tree_of(figures, island, [&](const TreeModel& tree) {
    for (int index = tree.constraints.end - 1; index >= tree.constraints.first; --index) {
      visit(index);
    }
  });
}

UNDULA_HOST_DEVICE bool is_yielding(const Figures& figures, int island) {
  bool found = false;
  for_each_tree_of(figures, island, [&](const TreeModel& tree) {
    const int elastic = elastic_of(figures.model, figures.model.links[tree.root].figure);
    found = found || (elastic >= 0 && figures.state.materials[elastic].stiff == 0);
  });
  return found;
}

}  // namespace undula::tank::figure
