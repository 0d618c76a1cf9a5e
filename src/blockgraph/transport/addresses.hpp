// IPv4 addresses, as text. ZeroMQ is given no names, since it reports no failure to resolve one.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace blockgraph {

inline const std::string loopback = "127.0.0.1";

std::optional<std::string> resolve(const std::string& host);

/// Whether the text is four numbers that can name one host, which `0.0.0.0` cannot.
bool is_host_address(const std::string& text);

/// This host's, apart from loopback.
std::vector<std::string> own_addresses();

/// Of another host's addresses, the first on a network of this host, or else the first. Those that
/// this host has too, such as a container bridge's, do not count.
std::optional<std::string> likeliest(const std::vector<std::string>& addresses);

/// The address from which this host would reach `other`. Nothing is sent.
std::string address_towards(const std::string& other);

std::string host_name();

/// The same in processes that share a loopback interface, and in no others.
std::string host_identity();

}  // namespace blockgraph
