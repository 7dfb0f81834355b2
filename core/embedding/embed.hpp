#pragma once

#include <string_view>

#include "core/fem/discretisation.hpp"

namespace undula::embedding {

/// The solid that a surface encloses, in a grid of tets. With `options.count` 0 it has only its
/// mass properties and its surface. Throws InputError for a bad surface or one that is too thin.
fem::Discretisation embed(const SurfaceMesh& surface, const ModalOptions& options,
                          std::string_view fix = {});

/// How many unknowns the free body would have with modes. It may be too thin to have any.
std::int64_t count_unknowns(const SurfaceMesh& surface, const ModalOptions& options);

}  // namespace undula::embedding
