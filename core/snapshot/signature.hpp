#pragma once

#include <undula/scene.hpp>

#include "core/snapshot/container.hpp"
#include "core/snapshot/records.hpp"

namespace undula::snapshot {

/// One thing about a scene that a snapshot depends on.
struct Fact {
  enum class Form { text, numbers, digest };

  std::string column;
  std::string label;  ///< What a message calls it.
  Form form;
  std::string text{};
  std::vector<double> numbers{};

  // Numbers agree if they are no farther apart than these two allow together.
  double absolute = 0;
  double relative = 0;
};

/// What tells a scene from others, wherever its files lie and whichever machine computes from them.
struct Signature {
  void add_text(std::string column, std::string label, std::string text);
  void add_numbers(std::string column, std::string label, std::span<const double> numbers,
                   double relative, double absolute = 0);

  /// Of a list of any length. It notices a change of one number by about `tolerance` times the
  /// square root of that length, and of their order.
  void add_digest(std::string column, std::string label, std::span<const double> numbers,
                  double tolerance);

  std::vector<Fact> facts;
};

/// Two sums of a list with fixed, irregular weights, each about as large as one of its numbers.
std::array<double, 2> digest_of(std::span<const double> numbers);

double largest_magnitude(std::span<const double> numbers);

/// The share by which two machines may round a few operations differently.
inline constexpr double rounding = 1e-12;

/// The scene's keys and `[vary]`.
Signature sign_scene(const Scene& scene);

// What its meshes and models hold.
void add_model_facts(const Scene& scene, const Model& model, Signature& signature);
void add_model_facts(const Scene& scene, const tank::TankModel& model, Signature& signature);

void write_signature(const Signature& signature, Writer& writer);

/// Throws InputError, naming the first difference. A fact that only one side has comes from another
/// release, and is no difference.
void check_signature(const Signature& signature, const Reader& reader);

}  // namespace undula::snapshot
