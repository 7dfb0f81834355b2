// cuSOLVER and cuSPARSE are loaded by the first eigen-solve and not linked, so a batch neither
// needs them nor waits for their hundreds of megabytes.
#pragma once

#include <cusolverDn.h>
#include <cusparse.h>

// clang-format off
#define UNDULA_CUSOLVER_CALLS(CALL) \
  CALL(cusolverDnCreate)            \
  CALL(cusolverDnDestroy)           \
  CALL(cusolverDnSetStream)         \
  CALL(cusolverDnDpotrf_bufferSize) \
  CALL(cusolverDnDpotrf)            \
  CALL(cusolverDnDsyevd_bufferSize) \
  CALL(cusolverDnDsyevd)

#define UNDULA_CUSPARSE_CALLS(CALL) \
  CALL(cusparseCreate)              \
  CALL(cusparseDestroy)             \
  CALL(cusparseSetStream)           \
  CALL(cusparseGetErrorString)      \
  CALL(cusparseCreateConstCsr)      \
  CALL(cusparseDestroySpMat)        \
  CALL(cusparseCreateDnMat)         \
  CALL(cusparseDestroyDnMat)        \
  CALL(cusparseSpMM_bufferSize)     \
  CALL(cusparseSpMM)
// clang-format on

namespace undula::cuda {

/// A pointer to each of those functions, under its own name.
struct EigenLibraries {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define UNDULA_POINTER(name) decltype(&::name) name = nullptr;
  UNDULA_CUSOLVER_CALLS(UNDULA_POINTER)
  UNDULA_CUSPARSE_CALLS(UNDULA_POINTER)
#undef UNDULA_POINTER
};

/// Throws Error if they cannot be loaded. They stay loaded until the process ends.
const EigenLibraries& eigen_libraries();

}  // namespace undula::cuda
