#pragma once

// UNDULA_HOST_DEVICE marks a formula that both backends use. It is always inlined, which also lets
// the CPU backend compile it for several instruction sets without their copies meeting at link
// time.
//
// UNDULA_TEAM marks a function that 32 lanes run together; see dynamics/team.hpp.
// UNDULA_TEAM_INLINE marks a short one whose packs must stay in registers, and UNDULA_TEAM_CALL a
// long one that is called, to keep kernels small.
#ifdef __CUDACC__
#define UNDULA_HOST_DEVICE __host__ __device__ __forceinline__
#define UNDULA_TEAM __device__ __forceinline__
#define UNDULA_TEAM_INLINE UNDULA_TEAM
#define UNDULA_TEAM_CALL __device__ __noinline__
#else
#ifdef UNDULA_EMULATOR_CHECKED
// With a check on every access, inlined functions grow so long that they take minutes to compile.
#define UNDULA_HOST_DEVICE inline
#else
#define UNDULA_HOST_DEVICE inline __attribute__((always_inline))
#endif
#define UNDULA_TEAM inline
#define UNDULA_TEAM_INLINE UNDULA_HOST_DEVICE
#define UNDULA_TEAM_CALL inline
#endif
