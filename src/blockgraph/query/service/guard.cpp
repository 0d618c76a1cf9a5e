#include "blockgraph/query/service/guard.hpp"

#include "blockgraph/io/input.hpp"
#include "blockgraph/query/service/door.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t shortest_token = 16;
constexpr std::size_t longest_token = 1024;

std::optional<std::string> read_token(const std::filesystem::path& file) {
  if (!file.empty()) {
    using std::filesystem::perms;
    Input input{file};
    if (file != "-" &&
        (status(file).permissions() & (perms::group_all | perms::others_all)) != perms::none) {
      throw UsageError{"other users can read or change the token in " + input.name() +
                       ". Make a new one, with `umask 077`."};
    }
    return std::string{trimmed(input.take_line().value_or(""))};
  }
  const char* given = std::getenv("BLOCKGRAPH_TOKEN");
  if (given == nullptr || *given == '\0') return std::nullopt;
  return given;
}

/// The scheme, which may come in any case, is put in lower case.
std::string normal_authorization(std::string_view header) {
  const std::size_t blank = std::min(header.find(' '), header.size());
  return lowercase(header.substr(0, blank)) + " " + std::string{trimmed(header.substr(blank))};
}

/// Takes the same time wherever they differ.
bool same_secret(std::string_view given, std::string_view secret) {
  std::size_t difference = given.size() ^ secret.size();
  for (std::size_t i = 0; i < given.size(); ++i)
    difference |= static_cast<unsigned char>(given[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

std::string without_port(const std::string& host) {
  if (host.starts_with('[')) return host.substr(1, host.find(']') - 1);
  return host.substr(0, host.find(':'));
}

}  // namespace

Guard::Guard(const ServeOptions& options, bool on_loopback)
    : own_name_{options.host}, on_loopback_{on_loopback} {
  const auto token = read_token(options.token_file);
  const std::string advice =
      "Make one with `(umask 077; openssl rand -hex 16 > token)`, and give it in --token-file or "
      "BLOCKGRAPH_TOKEN.";
  if (!token && on_loopback) return;
  if (!token)
    throw UsageError{"other machines can reach " + quote(options.host) +
                     ", so the service needs a token. " + advice};
  const auto is_plain = [](char c) { return c > ' ' && c <= '~'; };
  if (token->size() < shortest_token || token->size() > longest_token ||
      !std::ranges::all_of(*token, is_plain)) {
    throw UsageError{"a token must be 16 to 1,024 ASCII characters, with no blank. " + advice};
  }
  passes_ = {"bearer " + *token, normal_authorization(basic_authorization("blockgraph", *token))};
}

std::optional<HttpResponse> Guard::screen(const HttpRequest& request) const {
  const std::string name = without_port(request.host);
  if (on_loopback_ && !is_loopback_address(name) && !same_letters(name, "localhost") &&
      !same_letters(name, own_name_)) {
    return refusal(
        403, "forbidden",
        "this service answers only to localhost, not to the host " + quote(request.host));
  }
  if (!request.origin.empty() && !same_letters(request.origin, "http://" + request.host) &&
      !same_letters(request.origin, "https://" + request.host)) {
    return refusal(403, "forbidden",
                   "pages from " + quote(request.origin) + " may not use this service");
  }
  if (passes_.empty() || request.path == "/health") return std::nullopt;
  const std::string given = normal_authorization(request.authorization);
  if (std::ranges::any_of(passes_,
                          [&](const std::string& pass) { return same_secret(given, pass); }))
    return std::nullopt;
  HttpResponse response = refusal(401, "unauthorized",
                                  "send `Authorization: Bearer TOKEN`. In a browser, sign in as "
                                  "blockgraph with the token as the password");
  response.headers["WWW-Authenticate"] =
      request.path == "/" ? "Basic realm=\"blockgraph\"" : "Bearer";
  return response;
}

}  // namespace blockgraph
