#pragma once

#include <cublas_v2.h>

#include <string>

#include <undula/error.hpp>

namespace undula::cuda {

inline void check_cublas(cublasStatus_t status, const char* what) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw Error(std::string("cuBLAS: ") + what + ": " + cublasGetStatusString(status));
  }
}

}  // namespace undula::cuda
