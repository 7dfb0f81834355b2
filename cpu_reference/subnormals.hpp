#pragma once

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

namespace undula::cpu::UNDULA_ISA {

/// Damped motion decays into the subnormal range, where x86 processors are many times slower.
class FlushSubnormals {
#ifdef __SSE2__
 public:
  FlushSubnormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;
  ~FlushSubnormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace undula::cpu::UNDULA_ISA
