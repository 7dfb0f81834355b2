// The native half of the Python package. It is private and checks little: python/undula/ validates
// arguments, holds the locks and keeps arrays alive. _native.pyi is generated from it.
#pragma once

#include <span>

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <undula/array.hpp>
#include <undula/mesh.hpp>

namespace undula::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// The elements of an array on the host, taken in groups that make one T each.
template <class T>
std::span<const T> items_of(const Array& array) {
  return {static_cast<const T*>(array.data), array.size * size_of(array.type) / sizeof(T)};
}

/// A copy, for numpy.frombuffer().
template <class Range>
nb::bytes bytes_of(const Range& items) {
  return nb::bytes(items.data(), items.size() * sizeof(items[0]));
}

/// Messages quote paths and files, which need not be UTF-8.
nb::str text_of(std::string_view message);
nb::typed<nb::list, nb::str> texts_of(const std::vector<std::string>& messages);

void bind_scenes(nb::module_& module);
void bind_solvers(nb::module_& module);

}  // namespace undula::python
