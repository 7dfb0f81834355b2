#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <undula/batch.hpp>

namespace undula {

/// What stands behind a Batch: worlds of elastic bodies, or of figures and fluid. Batch has checked
/// every argument but the sizes of fields.
class Worlds {
 public:
  struct Facts {
    std::int64_t worlds = 0;
    Device device;
    std::string device_reason;
    std::int64_t bytes_per_world = 0;
    std::vector<std::string> warnings;
  };

  virtual ~Worlds() = default;

  virtual void step(std::int64_t count) = 0;
  virtual void wait() = 0;
  virtual std::vector<std::int64_t> shape(Field field, int body) const = 0;
  virtual void read(Field field, std::span<float> out, int body, std::int64_t first) = 0;
  virtual void read(Field field, std::span<double> out, int body, std::int64_t first) = 0;
  virtual void write(Field field, std::span<const double> values, int body, std::int64_t first) = 0;
  virtual void read_reports(std::int64_t first, std::span<WorldReport> out) = 0;
  virtual const SurfaceMesh& surface(int body) const = 0;
  virtual std::vector<std::string> joint_names(int body) const = 0;
  virtual std::vector<std::string> link_names(int body) const = 0;

  Facts facts;
};

std::unique_ptr<Worlds> make_elastic_worlds(const Scene& scene, const BatchOptions& options,
                                            const ModalCallback& on_progress);

std::int64_t values_in(const std::vector<std::int64_t>& shape);

/// Throws InputError unless `body` is one of `bodies`.
void check_body(int body, std::int64_t bodies);

/// How many worlds of `each` numbers there are in `values`. Throws InputError, which says that it
/// cannot `verb` them, unless they are whole worlds from `first` on in a batch of `worlds`.
std::int64_t whole_worlds(const char* verb, std::size_t values, std::int64_t each,
                          std::int64_t first, std::int64_t worlds);

}  // namespace undula
