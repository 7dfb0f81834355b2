#pragma once

#include <cstring>

#include "cuda/lanes.cuh"

// A warp moves 32 consecutive records by consecutive words, through shared memory. If each lane
// moved its own, every request would touch all their sectors. All lanes must call.
namespace undula::cuda {

/// The warp's room for a record in each lane.
template <class Record, class Word, int block_threads>
UNDULA_TEAM Word* staging_for() {
  constexpr int size = sizeof(Record) / sizeof(Word);
  __shared__ Word words[block_threads / lane_count][lane_count * size];
  return words[threadIdx.x / lane_count];
}

/// Lane i gets record i of `count`, or the last. `word(k)` is the k-th of them all.
template <class Record, int block_threads, class Source>
UNDULA_TEAM Record read_records(int count, const Source& word) {
  using Word = decltype(word(0));
  constexpr int size = sizeof(Record) / sizeof(Word);
  const int lane = static_cast<int>(threadIdx.x) % lane_count;
  Word* staged = staging_for<Record, Word, block_threads>();
  __syncwarp();
#pragma unroll
  for (int k = lane, row = 0; row < size; k += lane_count, ++row) {
    if (k < count * size) {
      staged[k] = word(k);
    }
  }
  __syncwarp();
  Record record;
  std::memcpy(&record, staged + min(lane, count - 1) * size, sizeof record);
  return record;
}

/// Lane i gives record i of `count`.
template <class Word, int block_threads, class Record>
UNDULA_TEAM void write_records(Record* to, int count, const Record& record) {
  constexpr int size = sizeof(Record) / sizeof(Word);
  const int lane = static_cast<int>(threadIdx.x) % lane_count;
  Word* staged = staging_for<Record, Word, block_threads>();
  __syncwarp();
  std::memcpy(staged + lane * size, &record, sizeof record);
  __syncwarp();
#pragma unroll
  for (int k = lane, row = 0; row < size; k += lane_count, ++row) {
    if (k < count * size) {
      reinterpret_cast<Word*>(to)[k] = staged[k];
    }
  }
}

}  // namespace undula::cuda
