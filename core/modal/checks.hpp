#pragma once

#include <cstdint>

#include <undula/modal_stepper.hpp>

// What a ModalStepper accepts. Every function throws InputError. Arrays have passed check_array(),
// and are looked into only if they are on the host.
namespace undula::modal {

void check_basis(const ModalBasis& basis);
void check_options(const ModalStepperOptions& options);

void check_parameters(ModalField field, const ConstArray& values, const ConstArray& mask);

void check_listed_vertices(const ConstArray& vertices, std::int64_t per_instance,
                           std::int64_t vertex_count);

void check_poses(const ConstArray& poses);

}  // namespace undula::modal
