#pragma once

#include "core/batch/backend.hpp"
#include "core/snapshot/records.hpp"

namespace undula::snapshot {

/// The contacts, pairs and manifolds that are in use, in the order of their bodies.
///
/// Where a manifold lies depends on timing, and no result depends on that, so it is stored with its
/// pair. The order of a shape's points follows the last bits of its vertices, so a point is stored
/// as its vertex.
class LiveContacts {
 public:
  explicit LiveContacts(const Model& model);

  void save(Channel& writer, const Piece& piece, const WorldRecords& records);

  /// Fills those three arrays of `records`, whose states say how many there are.
  void load(Channel& reader, const Piece& piece, WorldRecords& records);

 private:
  /// A shape's vertices, and then its other points.
  struct Numbering {
    std::vector<int> of_point;
    std::vector<int> points;
    int vertices;
  };

  struct Head {
    std::int32_t count;  ///< 0 without a manifold.
    std::int32_t colour;
  };

  const Numbering* numbering_of(int member) const;
  void carry_pairs(Channel& channel);
  void carry_features(Channel& channel);
  void save_pair(int body, const Pair<double>& pair, const StoredManifold<double>* manifolds);
  void load_lists(Channel& reader, const Piece& piece, const WorldRecords& records);
  void load_manifold(std::int64_t world, int body, std::size_t pair, std::size_t& next_feature,
                     StoredManifold<double>& manifold);
  void load_feature(std::int64_t world, int body, int other, Feature& feature) const;

  const Model& model_;
  int bodies_;
  std::vector<Numbering> numberings_;  ///< [shape]

  std::vector<StoredContact<double>> contacts_;
  std::vector<Pair<double>> pairs_;
  std::vector<Head> heads_;  ///< [pair]
  std::vector<StoredFeature<double>> features_;
  std::vector<std::uint32_t> colours_;  ///< [body] Those in use, in the world being loaded.
};

}  // namespace undula::snapshot
