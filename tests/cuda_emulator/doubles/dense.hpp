// The arithmetic and the argument checks that the doubles of the linear algebra libraries share.
#pragma once

#include <cstdint>
#include <string>

#include "tests/cuda_emulator/runtime/bytes.hpp"

namespace undula::emulator {

/// A matrix in device memory. Only queued work may read or write its entries.
template <class Real>
struct Dense {
  Real* data;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t row_stride;
  std::int64_t column_stride;

  Real& operator()(std::int64_t row, std::int64_t column) const {
    return data[row * row_stride + column * column_stride];
  }

  Dense transposed(bool really = true) const {
    return really ? Dense{data, columns, rows, column_stride, row_stride} : *this;
  }
  Dense row_range(std::int64_t first, std::int64_t count) const {
    return {data + first * row_stride, count, columns, row_stride, column_stride};
  }
  Dense column_range(std::int64_t first, std::int64_t count) const {
    return {data + first * column_stride, rows, count, row_stride, column_stride};
  }
  Dense square(std::int64_t first, std::int64_t count) const {
    return row_range(first, count).column_range(first, count);
  }

  /// From its first entry to its last.
  Bytes bytes() const {
    const std::int64_t span = (rows - 1) * row_stride + (columns - 1) * column_stride + 1;
    return {reinterpret_cast<std::byte*>(data), rows > 0 && columns > 0 ? span * sizeof(Real) : 0};
  }
};

/// A column-major argument, which is `rows` x `columns` once any transposition is applied. Throws
/// for a negative size, a short leading dimension, or entries outside one allocation.
template <class Real>
Dense<Real> dense_argument(const Real* data, std::int64_t rows, std::int64_t columns,
                           std::int64_t leading, bool transposed, const std::string& name);

/// Throws unless alpha or beta is on the host, as the default pointer mode has it.
template <class Real>
Real host_scalar(const Real* scalar);

/// Throws if an output starts where an input does.
void require_distinct(const void* output, const void* input, const std::string& names);

/// c = scale a b + keep c. Where keep is 0, c need not hold numbers. Each entry is summed in the
/// order of the inner index, so its bits do not depend on its place.
template <class Real>
void multiply(Real scale, const Dense<Real>& a, const Dense<Real>& b, Real keep,
              const Dense<Real>& c);

/// The same for b = a^T, on the lower triangle of c alone.
void update_lower(double scale, const Dense<double>& a, double keep, const Dense<double>& c);

/// b = triangle^-1 b. It reads only that triangle.
void solve_triangle(const Dense<double>& triangle, bool lower, const Dense<double>& b);

/// Overwrites the lower triangle with its Cholesky factor. Returns 0, or the order of the first
/// leading minor that is not positive definite.
int factorise_lower(const Dense<double>& matrix);

}  // namespace undula::emulator
