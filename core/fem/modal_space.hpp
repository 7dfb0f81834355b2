// What the eigen-solve asks of a backend. Vectors over the unknowns stay in the backend's memory;
// only the small matrices of their weights and inner products cross to the host.
#pragma once

#include <cstdint>
#include <memory>

#include "core/fem/front_tree.hpp"
#include "core/fem/node_matrices.hpp"

namespace undula::fem {

/// Columns of one value for each unknown. They belong to the space that made them, and must not
/// outlive it.
class Vectors {
 public:
  virtual ~Vectors() = default;
  virtual std::int64_t count() const = 0;
};

using Block = std::unique_ptr<Vectors>;

/// One body's matrices on one backend. Failures are thrown as Error.
class ModalSpace {
 public:
  virtual ~ModalSpace() = default;

  virtual std::int64_t unknowns() const = 0;

  /// Of stiffness - shift x mass. False if rounding has left that matrix not positive definite.
  virtual bool factorise(double shift) = 0;
  /// Replaces each column b with the x for which (stiffness - shift x mass) x = b.
  virtual void solve(Vectors& columns) = 0;

  virtual Block put(Matrix columns) = 0;
  virtual Matrix take(Block columns) = 0;
  virtual void append(Vectors& columns, const Vectors& more) = 0;

  virtual Block stiffness_times(const Vectors& columns) = 0;
  virtual Block mass_times(const Vectors& columns) = 0;

  // As their namesakes in dense.hpp.
  virtual Block product(const Vectors& a, const Matrix& b) = 0;
  virtual Matrix inner_products(const Vectors& a, const Vectors& b) = 0;
  virtual void subtract_product(const Vectors& a, const Matrix& b, Vectors& target) = 0;
  virtual EigenPairs symmetric_eigen(Matrix matrix) = 0;
};

/// The host's. It refers to both arguments.
std::unique_ptr<ModalSpace> open_host_space(const Resources& resources,
                                            const NodeMatrices& matrices);

/// Raise this with any change to the types above, or to the arrays of NodeMatrices or FrontTree.
inline constexpr int modal_plugin_version = 1;

/// The CUDA plug-in's table for modal analysis. Nothing in it is loaded by a batch.
struct ModalPlugin {
  int version;
  /// Throws unless the device and the libraries can be used.
  void (*prepare)(int device);
  /// Throws unless the device has room for the factor and for `vectors` columns beside it.
  std::unique_ptr<ModalSpace> (*open)(int device, const NodeMatrices& matrices,
                                      const FrontTree& tree, std::int64_t vectors);
};

inline constexpr const char* modal_plugin_entry_name = "undula_cuda_modal_plugin";

}  // namespace undula::fem
