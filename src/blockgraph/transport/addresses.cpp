#include "blockgraph/transport/addresses.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <unistd.h>

#include "blockgraph/support/descriptor.hpp"
#include "blockgraph/support/error.hpp"

namespace blockgraph {
namespace {

in_addr_t number_of(const sockaddr* address) {
  return reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr;
}

std::string text_of(in_addr_t number) {
  std::array<char, INET_ADDRSTRLEN> text{};
  return inet_ntop(AF_INET, &number, text.data(), text.size());
}

struct Interface {
  in_addr_t address;
  in_addr_t mask;
};

std::vector<Interface> interfaces() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0)
    throw RunError{"cannot list this host's addresses: " + system_message()};
  std::vector<Interface> all;
  for (const ifaddrs* one = first; one != nullptr; one = one->ifa_next) {
    if (one->ifa_addr != nullptr && one->ifa_addr->sa_family == AF_INET &&
        (one->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP) {
      all.push_back({number_of(one->ifa_addr), number_of(one->ifa_netmask)});
    }
  }
  freeifaddrs(first);
  return all;
}

}  // namespace

std::optional<std::string> resolve(const std::string& host) {
  const addrinfo wanted{.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &wanted, &found) != 0) return std::nullopt;
  std::string address = text_of(number_of(found->ai_addr));
  freeaddrinfo(found);
  return address;
}

bool is_host_address(const std::string& text) {
  in_addr address{};
  return inet_pton(AF_INET, text.c_str(), &address) == 1 && address.s_addr != INADDR_ANY;
}

std::vector<std::string> own_addresses() {
  std::vector<std::string> all;
  for (const Interface& one : interfaces()) all.push_back(text_of(one.address));
  return all;
}

std::optional<std::string> likeliest(const std::vector<std::string>& addresses) {
  const std::vector<Interface> own = interfaces();
  std::optional<std::string> first;
  for (const std::string& address : addresses) {
    const in_addr_t number = inet_addr(address.c_str());
    if (std::ranges::contains(own, number, &Interface::address)) continue;
    const auto is_near = [&](Interface one) { return ((one.address ^ number) & one.mask) == 0; };
    if (std::ranges::any_of(own, is_near)) return address;
    first = first.value_or(address);
  }
  return first;
}

std::string address_towards(const std::string& other) {
  const Descriptor probe{socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
  sockaddr_in end{AF_INET, htons(9), {inet_addr(other.c_str())}};
  auto* general = reinterpret_cast<sockaddr*>(&end);
  socklen_t length = sizeof end;
  if (connect(probe.number(), general, length) != 0 ||
      getsockname(probe.number(), general, &length) != 0) {
    throw RunError{"cannot reach rank 0 at " + other + ": " + system_message() +
                   ". Give each rank an --address on the network that they share."};
  }
  return text_of(number_of(general));
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string host_identity() {
  std::string boot;
  std::ifstream{"/proc/sys/kernel/random/boot_id"} >> boot;
  std::error_code error;
  return boot + "/" + std::filesystem::read_symlink("/proc/self/ns/net", error).string();
}

}  // namespace blockgraph
