#pragma once

#include "cpu_reference/pack.hpp"

namespace undula::cpu::UNDULA_ISA {

/// The lane operations of a team (core/dynamics/team.hpp), for one thread.
template <class Scalar>
struct Lanes {
  using Real = Scalar;
  using Pack = UNDULA_ISA::Pack<Real>;
  using Six = UNDULA_ISA::Pack<Real, 8>;
  using Register = typename Six::Register;  ///< What products() gives.

  /// With more, building the matrix takes longer than it saves.
  static constexpr int few_contacts = 3;

  UNDULA_HOST_DEVICE static Pack load(const Real* from) { return load_pack(from); }
  UNDULA_HOST_DEVICE static void store(Real* to, const Pack& pack) { store_pack(to, pack); }

  UNDULA_HOST_DEVICE static Six spread(const Vec3<Real>& a, const Vec3<Real>& b) {
    if constexpr (Six::width == 8) {
      return {Register{a.x, a.y, a.z, 0, b.x, b.y, b.z, 0}};
    } else if constexpr (Six::width == 4) {
      return {Register{a.x, a.y, a.z, 0}, Register{b.x, b.y, b.z, 0}};
    } else {
      return {Register{a.x, a.y}, Register{a.z, 0}, Register{b.x, b.y}, Register{b.z, 0}};
    }
  }

  UNDULA_HOST_DEVICE static Vec3<Real> half_of(const Six& six, int half) {
    const auto at = [&](int lane) { return six.parts[lane / Six::width][lane % Six::width]; };
    return {at(4 * half), at(4 * half + 1), at(4 * half + 2)};
  }

  template <class AnyPack>
  UNDULA_HOST_DEVICE static Register products(const AnyPack& a, const AnyPack& b) {
    return merge_to_eight(sum_products<0, AnyPack::count>(a, b), add);
  }

  UNDULA_HOST_DEVICE static Real sum(Register part) { return merge_lanes(part, add); }

  UNDULA_HOST_DEVICE static Real sum(const Pack& pack) {
    return sum(merge_to_eight(sum_registers<0, Pack::count>(pack), add));
  }

  UNDULA_HOST_DEVICE static Vec3<Real> sum(Register x, Register y, Register z) {
    if constexpr (Six::width == 8) {
      // The three share their shuffles, which stay within the register's halves until the last.
      const Register pairs = __builtin_shufflevector(x, y, 0, 8, 1, 9, 4, 12, 5, 13) +
                             __builtin_shufflevector(x, y, 2, 10, 3, 11, 6, 14, 7, 15);
      const Register third = z + __builtin_shufflevector(z, z, 1, 0, 3, 2, 5, 4, 7, 6);
      const Register all = __builtin_shufflevector(pairs, third, 0, 1, 8, 8, 4, 5, 12, 12) +
                           __builtin_shufflevector(pairs, third, 2, 3, 10, 10, 6, 7, 14, 14);
      const auto total = __builtin_shufflevector(all, all, 0, 1, 2, 3) +
                         __builtin_shufflevector(all, all, 4, 5, 6, 7);
      return {total[0], total[1], total[2]};
    } else {
      return {sum(x), sum(y), sum(z)};
    }
  }

  template <class Function, class... Packs>
  static Real max_over(Function&& function, const Packs&... packs) {
    Real most = -largest<Real>;
    for (int lane = 0; lane < lane_count; ++lane) {
      most = max(most, function(packs.parts[lane / Pack::width][lane % Pack::width]...));
    }
    return most;
  }

  template <class Function>
  UNDULA_HOST_DEVICE static void for_each(int count, Function&& function) {
    for (int i = 0; i < count; ++i) {
      function(i);
    }
  }

  template <class T>
  UNDULA_HOST_DEVICE static void write(T& place, const T& value) {
    place = value;
  }

  static void sync() {}
  static Lanes lanes() { return {}; }

  UNDULA_HOST_DEVICE static Pack larger(const Pack& a, const Pack& b) {
    return make_pack<Real>(
        [&](int i) { return a.parts[i] < b.parts[i] ? b.parts[i] : a.parts[i]; });
  }

  UNDULA_HOST_DEVICE static Real most(const Pack& pack) {
    return merge_pack(pack, [](auto a, auto b) { return a < b ? b : a; });
  }

  UNDULA_HOST_DEVICE static Real least(const Pack& pack) {
    return merge_pack(pack, [](auto a, auto b) { return b < a ? b : a; });
  }

  UNDULA_HOST_DEVICE static std::uint32_t up_to(const Pack& pack, Real limit) {
    return lanes_up_to(pack, limit);
  }

  template <class Predicate>
  UNDULA_HOST_DEVICE static std::uint32_t ballot(int count, Predicate&& predicate) {
    std::uint32_t mask = 0;
    for (int i = 0; i < count; ++i) {
      mask |= static_cast<std::uint32_t>(predicate(i)) << i;
    }
    return mask;
  }

  template <class Function>
  UNDULA_HOST_DEVICE static void for_each_bit(std::uint32_t mask, Function&& function) {
    for (; mask != 0; mask &= mask - 1) {
      function(lowest_bit(mask));
    }
  }

  UNDULA_HOST_DEVICE static Vec3<Real> own_displacement(const Real* shape, const Real* modes,
                                                        int stride) {
    return displacement(Lanes(), shape, modes, stride);
  }

  /// One loop takes the points of all rows, since the end of each loop is a mispredicted branch.
  template <class LanesOf, class Function>
  UNDULA_HOST_DEVICE static void for_each_height(std::uint32_t rows, LanesOf&& lanes_of,
                                                 const Real* shapes, const Real* modes, int stride,
                                                 const Vec3<Real> direction, Function&& function) {
    std::uint32_t masks[lane_count + 1];
    int listed[lane_count];
    int count = 0;
    for_each_bit(rows, [&](int row) UNDULA_INLINED {
      const std::uint32_t mask = lanes_of(row);
      masks[count] = mask;
      listed[count] = row;
      count += mask != 0 ? 1 : 0;
    });
    masks[count] = 0;
    const auto visit_all = [&](int length) UNDULA_INLINED {
      std::size_t place = 0;
      for (std::uint32_t left = masks[0]; left != 0;) {
        const int row = listed[place];
        const int lane = lowest_bit(left);
        left &= left - 1;
        const std::uint32_t done = left == 0 ? 1 : 0;
        left |= masks[place + 1] & -done;
        place += done;
        const Real* shape = shapes + 3 * length * (row * lane_count + lane);
        function(row, lane, sum_over_modes(Lanes(), length, [&](int k) UNDULA_INLINED {
                   return products(project(Lanes(), shape, length, k, direction), load(modes + k));
                 }));
      }
    };
    // The usual length, as a constant, saves a third of the instructions.
    if (stride == lane_count) {
      visit_all(lane_count);
    } else {
      visit_all(stride);
    }
  }

  /// One thread plays every lane, so its one value has already gathered everything.
  template <class T, class Merge>
  UNDULA_HOST_DEVICE static T combine(const T& value, Merge&&) {
    return value;
  }

 private:
  static constexpr auto add = [](auto a, auto b) { return a + b; };
};

}  // namespace undula::cpu::UNDULA_ISA
