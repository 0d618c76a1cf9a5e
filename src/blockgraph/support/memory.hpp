#pragma once

#include <cstdint>

namespace blockgraph {

// The first two start by giving back the pages that were kept for later arrays.

/// Bytes that this process can still take: the least of the machine's free memory and what its
/// control group and address-space limit leave.
std::uint64_t available_memory();

/// The bytes that this process holds in memory now, pages of mapped files among them.
std::uint64_t resident_memory();

/// The most bytes that this process has held in memory.
std::uint64_t peak_memory();

}  // namespace blockgraph
