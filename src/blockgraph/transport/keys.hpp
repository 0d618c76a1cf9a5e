#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace blockgraph {

/// Any 32 random bytes are a CURVE secret key.
using SecretKey = std::array<std::uint8_t, 32>;

SecretKey random_key();

std::string key_text(const SecretKey& key);
/// 64 hexadecimal digits, with any white space.
std::optional<SecretKey> parse_key(std::string text);

/// Throws for a file that holds no key, or that another user can read or change.
SecretKey read_key(const std::filesystem::path& path);

}  // namespace blockgraph
