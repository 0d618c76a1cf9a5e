#pragma once

/// Compiles a function, and all that it calls, for each width of vector instructions, of which the
/// loader picks the widest that the machine has. Arm's baseline has vectors already, and
/// ThreadSanitizer is not yet running when the loader picks.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WITH_WIDE_VECTORS [[gnu::flatten, gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define WITH_WIDE_VECTORS
#endif
