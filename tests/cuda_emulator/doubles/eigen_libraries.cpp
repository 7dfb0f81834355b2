// In place of loading cuSOLVER and cuSPARSE, points at their doubles.

#include "cuda/eigen_libraries.hpp"

const undula::cuda::EigenLibraries& undula::cuda::eigen_libraries() {
#define UNDULA_ADDRESS(name) &::name,
  static constexpr EigenLibraries calls{UNDULA_CUSOLVER_CALLS(UNDULA_ADDRESS)
                                            UNDULA_CUSPARSE_CALLS(UNDULA_ADDRESS)};
#undef UNDULA_ADDRESS
  return calls;
}
