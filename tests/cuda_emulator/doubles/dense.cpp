#include "tests/cuda_emulator/doubles/dense.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "tests/cuda_emulator/runtime/device.hpp"
#include "tests/cuda_emulator/runtime/memory.hpp"

namespace undula::emulator {
namespace {

/// The side of the part of a product that stays in registers.
constexpr std::int64_t tile = 4;

/// Packs up to `tile` rows, starting at `first`, column after column, and pads them with zeros.
template <class Real>
void pack(const Dense<Real>& matrix, std::int64_t first, Real* packed) {
  const std::int64_t rows = std::min(tile, matrix.rows - first);
  for (std::int64_t column = 0; column < matrix.columns; ++column) {
    for (std::int64_t row = 0; row < tile; ++row) {
      *packed++ = row < rows ? matrix(first + row, column) : 0;
    }
  }
}

template <class Real>
void multiply_tile(Real scale, const Real* a, const Real* b, std::int64_t depth, Real keep,
                   const Dense<Real>& c) {
  Real sums[tile][tile] = {};
  for (std::int64_t inner = 0; inner < depth; ++inner, a += tile, b += tile) {
#pragma GCC unroll 4
    for (int column = 0; column < tile; ++column) {
#pragma GCC unroll 4
      for (int row = 0; row < tile; ++row) {
        sums[column][row] += a[row] * b[column];
      }
    }
  }
  for (std::int64_t column = 0; column < std::min(tile, c.columns); ++column) {
    for (std::int64_t row = 0; row < std::min(tile, c.rows); ++row) {
      const Real product = scale * sums[column][row];
      c(row, column) = keep == 0 ? product : product + keep * c(row, column);
    }
  }
}

}  // namespace

template <class Real>
Dense<Real> dense_argument(const Real* data, std::int64_t rows, std::int64_t columns,
                           std::int64_t leading, bool transposed, const std::string& name) {
  if (transposed) {
    std::swap(rows, columns);
  }
  require(rows >= 0 && columns >= 0, cudaErrorInvalidValue, name + " has a negative size");
  require(leading >= std::max<std::int64_t>(1, rows), cudaErrorInvalidValue,
          "the leading dimension of " + name + " is less than its number of rows");
  const Dense<Real> matrix{const_cast<Real*>(data), rows, columns, 1, leading};
  require_device_range(data, matrix.bytes().size(), name);
  return matrix.transposed(transposed);
}

template <class Real>
Real host_scalar(const Real* scalar) {
  require(scalar != nullptr && allocation_near(scalar) == nullptr, cudaErrorInvalidValue,
          "alpha and beta must be on the host in the default pointer mode");
  return *scalar;
}

void require_distinct(const void* output, const void* input, const std::string& names) {
  require(output == nullptr || output != input, cudaErrorInvalidValue, names + " overlap");
}

template <class Real>
void multiply(Real scale, const Dense<Real>& a, const Dense<Real>& b, Real keep,
              const Dense<Real>& c) {
  // The smaller factor is packed whole, and the larger one passes through the cache once.
  if (c.columns > c.rows) {
    multiply(scale, b.transposed(), a.transposed(), keep, c.transposed());
    return;
  }
  const std::int64_t depth = a.columns;
  std::vector<Real> left(tile * depth);
  std::vector<Real> right((c.columns + tile) * depth);
  for (std::int64_t column = 0; column < c.columns; column += tile) {
    pack(b.transposed(), column, right.data() + column * depth);
  }
  for (std::int64_t row = 0; row < c.rows; row += tile) {
    pack(a, row, left.data());
    for (std::int64_t column = 0; column < c.columns; column += tile) {
      multiply_tile(scale, left.data(), right.data() + column * depth, depth, keep,
                    c.row_range(row, c.rows - row).column_range(column, c.columns - column));
    }
  }
}

void update_lower(double scale, const Dense<double>& a, double keep, const Dense<double>& c) {
  if (c.rows <= 1) {
    multiply(scale, a, a.transposed(), keep, c);
    return;
  }
  const std::int64_t half = c.rows / 2;
  const std::int64_t rest = c.rows - half;
  update_lower(scale, a.row_range(0, half), keep, c.square(0, half));
  multiply(scale, a.row_range(half, rest), a.row_range(0, half).transposed(), keep,
           c.row_range(half, rest).column_range(0, half));
  update_lower(scale, a.row_range(half, rest), keep, c.square(half, rest));
}

void solve_triangle(const Dense<double>& triangle, bool lower, const Dense<double>& b) {
  if (b.rows <= 1) {
    for (std::int64_t column = 0; column < b.rows * b.columns; ++column) {
      b(0, column) /= triangle(0, 0);
    }
    return;
  }
  const std::int64_t half = b.rows / 2;
  const std::int64_t rest = b.rows - half;
  const std::int64_t early = lower ? 0 : rest;
  const std::int64_t late = lower ? half : 0;
  solve_triangle(triangle.square(early, half), lower, b.row_range(early, half));
  multiply(-1.0, triangle.row_range(late, rest).column_range(early, half), b.row_range(early, half),
           1.0, b.row_range(late, rest));
  solve_triangle(triangle.square(late, rest), lower, b.row_range(late, rest));
}

int factorise_lower(const Dense<double>& matrix) {
  if (matrix.rows == 0) {
    return 0;
  }
  if (matrix.rows == 1) {
    if (!(matrix(0, 0) > 0)) {
      return 1;
    }
    matrix(0, 0) = std::sqrt(matrix(0, 0));
    return 0;
  }
  const std::int64_t half = matrix.rows / 2;
  const std::int64_t rest = matrix.rows - half;
  if (const int minor = factorise_lower(matrix.square(0, half)); minor != 0) {
    return minor;
  }
  const Dense<double> below = matrix.row_range(half, rest).column_range(0, half);
  solve_triangle(matrix.square(0, half), true, below.transposed());
  update_lower(-1, below, 1, matrix.square(half, rest));
  const int minor = factorise_lower(matrix.square(half, rest));
  return minor == 0 ? 0 : static_cast<int>(half) + minor;
}

template Dense<float> dense_argument(const float*, std::int64_t, std::int64_t, std::int64_t, bool,
                                     const std::string&);
template Dense<double> dense_argument(const double*, std::int64_t, std::int64_t, std::int64_t, bool,
                                      const std::string&);
template float host_scalar(const float*);
template double host_scalar(const double*);
template void multiply(float, const Dense<float>&, const Dense<float>&, float, const Dense<float>&);
template void multiply(double, const Dense<double>&, const Dense<double>&, double,
                       const Dense<double>&);

}  // namespace undula::emulator
