// Streams of bytes, and the decompressors that wrap one stream in another.
#pragma once

#include <functional>
#include <span>
#include <string>

namespace blockgraph {

/// Fills some of the span and returns how much: zero only at a clean end. Throws on damage.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// By zlib, which unlike libarchive checks gzip's CRC.
ByteSource gunzip(ByteSource packed, const std::string& name);

struct Unpacked {
  ByteSource bytes;
  std::string member;  ///< The file's name inside a zip or tar archive.
};

/// bzip2, xz, zstd, zip or tar. An archive must hold one data file; read-me files are passed over.
Unpacked unpack(ByteSource packed, const std::string& name);

}  // namespace blockgraph
