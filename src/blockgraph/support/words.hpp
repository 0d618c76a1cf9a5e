// Small pieces of text handling that messages and readers share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace blockgraph {

/// A user's text for a message: in quotes, shortened, with control characters spelled out.
std::string quote(std::string_view text);

/// The text with control characters spelled out, so that it cannot drive a terminal.
std::string printable(std::string_view text);

/// "place: message", or the message alone if there is no place.
std::string located(const std::string& place, const std::string& message);

std::string lowercase(std::string_view text);
bool same_letters(std::string_view a, std::string_view b);

/// Without spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);

/// Appends the text with one space for each run of blanks and line ends, and none at the start.
void append_squeezed(std::string& out, std::string_view text);

/// "a, b or c".
std::string alternatives(const std::vector<std::string>& words);

/// A sentence that offers the nearest of `words` to `typed`, or all of them if none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string>& words);

/// "1,234,567".
std::string with_commas(std::uint64_t number);

/// "1 block", "2 blocks". An empty `plural` stands for `singular` with an s.
std::string counted(std::uint64_t count, std::string_view singular, std::string_view plural = {});

/// "1.5 GB".
std::string byte_size(double bytes);

}  // namespace blockgraph
