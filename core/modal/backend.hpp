#pragma once

#include <memory>
#include <variant>

#include "core/batch/memory.hpp"
#include "core/modal/view.hpp"

// What a backend implements for ModalStepper, which owns the arrays, has checked every argument and
// makes no call that has nothing to do. No call allocates or, on a GPU, waits.
namespace undula::modal {

class BackendStepper {
 public:
  virtual ~BackendStepper() = default;

  virtual void step(const StepRequest& request) = 0;
  virtual void read(const ReadRequest& request) = 0;
  virtual void write(const WriteRequest& request) = 0;
};

using AnyView = std::variant<View<float>, View<double>>;

/// A backend's stepper for the precision of `view`.
template <template <class> class Stepper, class... Arguments>
std::unique_ptr<BackendStepper> make_for(const AnyView& view, Arguments&... arguments) {
  if (const auto* narrow = std::get_if<View<float>>(&view)) {
    return std::make_unique<Stepper<float>>(*narrow, arguments...);
  }
  return std::make_unique<Stepper<double>>(std::get<View<double>>(view), arguments...);
}

/// `threads` is 0 for every core.
std::unique_ptr<BackendStepper> open_cpu_stepper(const AnyView& view, int threads);

/// Raise this with any change to a type that this header reaches.
inline constexpr int stepper_plugin_version = 1;

struct StepperPlugin {
  int version;

  /// `memory` is the plug-in's own, holds the view's arrays, and outlives the stepper.
  std::unique_ptr<BackendStepper> (*open)(const AnyView& view, Memory& memory);
};

inline constexpr const char* stepper_plugin_entry = "undula_cuda_stepper_plugin";

}  // namespace undula::modal
