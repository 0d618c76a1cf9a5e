// Streams of bytes, and the decompressors that wrap one stream in another.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace blockgraph {

/// Fills some of the span and returns how much: zero only at a clean end. Throws on damage.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// By zlib, which unlike libarchive checks gzip's CRC.
ByteSource gunzip(ByteSource packed, const std::string& name);

struct Unpacked {
  ByteSource bytes;
  std::string member;  ///< The file's name inside a zip or tar archive.
  /// The read-me files and their like. It grows until the bytes end.
  std::shared_ptr<const std::vector<std::string>> passed_over;
};

/// bzip2, xz, zstd, zip or tar. An archive must hold one data file; read-me files are passed over.
Unpacked unpack(ByteSource packed, const std::string& name);

}  // namespace blockgraph
