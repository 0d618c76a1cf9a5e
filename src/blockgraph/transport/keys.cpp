#include "blockgraph/transport/keys.hpp"

#include <fstream>

#include <boost/algorithm/hex.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include "blockgraph/support/error.hpp"

namespace blockgraph {

SecretKey random_key() {
  SecretKey key{};
  if (getentropy(key.data(), key.size()) != 0)
    throw RunError{"cannot make a key: " + system_message()};
  return key;
}

std::string key_text(const SecretKey& key) { return fmt::format("{:02x}", fmt::join(key, "")); }

std::optional<SecretKey> parse_key(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
  SecretKey key{};
  if (text.size() != 2 * key.size() ||
      text.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
    return std::nullopt;
  }
  boost::algorithm::unhex(text, key.begin());
  return key;
}

SecretKey read_key(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  const auto refuse = [&](const std::string& problem) {
    throw UsageError{fmt::format("cannot use the key {}: {}", path.string(), problem)};
  };
  std::ifstream file{path};
  std::string text(1024, ' ');
  if (!file) refuse(system_message() + ". Check the path.");
  file.read(text.data(), std::ssize(text));
  if ((fs::status(path).permissions() & (fs::perms::group_all | fs::perms::others_all)) !=
      fs::perms::none)
    refuse("other users can read or change it. Make a new one, with `umask 077`.");
  const auto key = parse_key(text);
  if (!key) refuse("it must hold 64 hexadecimal digits, as `openssl rand -hex 32` prints.");
  return *key;
}

}  // namespace blockgraph
