#include "blockgraph/io/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "blockgraph/support/descriptor.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t sample_bytes = 1 << 16;

bool is_archive(std::string_view head) {
  const bool bzip2 = head.starts_with("BZh") && head.size() >= 10 &&
                     (head.substr(4, 6) == "1AY&SY" || head.substr(4, 2) == "\x17\x72");
  return bzip2 || head.starts_with("\xfd\x37zXZ") || head.starts_with("\x28\xb5\x2f\xfd") ||
         head.starts_with("\x50\x2a\x4d\x18") || head.starts_with("PK\x03\x04") ||
         (head.size() > 263 && head.substr(257, 5) == "ustar" &&
          head.substr(0, 257).ends_with('\0'));
}

std::string bare_name(const std::filesystem::path& path) {
  return lowercase(path.filename().string());
}

}  // namespace

std::string without_compression_suffix(std::string name) {
  for (const auto suffix : {".gz"sv, ".bz2"sv, ".xz"sv, ".zst"sv, ".zip"sv}) {
    if (lowercase(name).ends_with(suffix)) return name.substr(0, name.size() - suffix.size());
  }
  return name;
}

Input::Input(const std::filesystem::path& path)
    : name_{path == "-" ? "standard input" : printable(path.string())},
      file_name_{bare_name(path)},
      path_{path == "-" ? "" : path} {
  const auto file =
      std::make_shared<Descriptor>(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                               : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!*file)
    throw InputError{fmt::format("cannot open {}: {}. Check the path.", name_, system_message())};
  if (isatty(file->number()) != 0) refuse("it is a terminal. Pipe the graph in, or name a file.");
  if (struct stat status{}; fstat(file->number(), &status) == 0 && S_ISREG(status.st_mode)) {
    plain_file_ = path == "-" ? nullptr : file;
    gauge_->size = static_cast<std::uint64_t>(status.st_size);
  }
  if (plain_file_) {
    source_ = bytes_between(0, UINT64_MAX);
  } else {
    source_ = [file, gauge = gauge_, name = name_](std::span<char> into) {
      return gauge->count(file->read_some(into), name);
    };
  }
  open_layers();
}

std::size_t Input::Gauge::count(std::ptrdiff_t bytes, const std::string& name) {
  if (bytes < 0) throw InputError{fmt::format("cannot read {}: {}.", name, system_message())};
  read += static_cast<std::size_t>(bytes);
  progress().done += static_cast<std::size_t>(bytes);
  return static_cast<std::size_t>(bytes);
}

// It always fills what it is given, so that every process that reads a file sees the same chunks.
ByteSource Input::bytes_between(std::uint64_t first, std::uint64_t last) const {
  return [=, file = plain_file_, gauge = gauge_, name = name_](std::span<char> into) {
    const std::uint64_t at = first + gauge->read;
    return gauge->count(
        file->read_at(at, into.first(std::min<std::uint64_t>(into.size(), last - at))), name);
  };
}

Input Input::part(std::uint64_t first, std::uint64_t last, std::uint64_t line) const {
  Input part;
  std::tie(part.name_, part.file_name_, part.plain_file_) =
      std::tie(name_, file_name_, plain_file_);
  part.gauge_->size = last - first;
  part.source_ = part.bytes_between(first, last);
  part.line_ = line;
  return part;
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> Input::plain_rest() const {
  if (!plain_file_ || ended_) return std::nullopt;
  return std::pair{gauge_->read - (buffer_.size() - consumed_), gauge_->size};
}

double Input::position() const {
  return static_cast<double>(std::min(gauge_->read, gauge_->size)) /
         static_cast<double>(gauge_->size + 1);
}

Input::Input(std::string name, std::string text)
    : name_{std::move(name)}, file_name_{bare_name(name_)} {
  source_ = [text = std::move(text), at = std::size_t{0}](std::span<char> into) mutable {
    const std::size_t count = text.copy(into.data(), into.size(), at);
    at += count;
    return count;
  };
  open_layers();
}

void Input::open_layers() {
  for (const auto* suffix : {".xlsx", ".xls", ".ods"}) {
    if (file_name_.ends_with(suffix)) refuse("it is a spreadsheet. Save the sheet as CSV.");
  }
  const std::string plain_name = without_compression_suffix(file_name_);
  const bool named_packed = std::exchange(file_name_, plain_name) != plain_name;
  const bool gzip = waiting(512).starts_with("\x1f\x8b");
  if (gzip) source_ = gunzip(rewound(), name_);
  if (is_archive(waiting(512))) {
    Unpacked unpacked = unpack(rewound(), name_);
    source_ = std::move(unpacked.bytes);
    passed_over_ = std::move(unpacked.passed_over);
    if (!unpacked.member.empty()) file_name_ = bare_name(unpacked.member);
  } else if (named_packed && !gzip) {
    refuse(
        "its name says that it is compressed, but it does not start like that. It is truncated "
        "or misnamed: fetch it again, or drop the suffix.");
  }
  refuse_unless_text();
}

void Input::refuse_unless_text() {
  const std::string_view head = waiting(4096);
  if (head.starts_with("\xef\xbb\xbf")) consumed_ += 3;
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) {
    refuse(
        "it is encoded as UTF-16. Save it as UTF-8, or convert it with `iconv -f UTF-16 -t "
        "UTF-8`.");
  }
  if (head.contains('\0')) {
    refuse(
        "it holds NUL bytes, so it is binary, or text encoded as UTF-16. Save it as UTF-8 text.");
  }
}

std::string_view Input::waiting(std::size_t count) {
  if (buffer_.size() - consumed_ < count && !ended_) {
    std::copy(buffer_.begin() + consumed_, buffer_.end(), buffer_.begin());
    std::size_t filled = buffer_.size() - std::exchange(consumed_, 0);
    buffer_.resize(count);
    while (filled < count && !ended_) {
      const std::size_t more = source_({buffer_.data() + filled, count - filled});
      filled += more;
      ended_ = more == 0;
    }
    buffer_.resize(filled);
  }
  return {buffer_.data() + consumed_, buffer_.size() - consumed_};
}

ByteSource Input::rewound() {
  std::string head{waiting(0)};
  plain_file_.reset();
  buffer_.clear();
  ended_ = false;
  return [head = std::move(head), rest = source_](std::span<char> into) mutable {
    if (head.empty()) return rest(into);
    const std::size_t count = head.copy(into.data(), into.size());
    head.erase(0, count);
    return count;
  };
}

template <class Measure>
std::size_t Input::whole_rows(std::size_t least, const Measure& measure) {
  for (std::size_t wanted = least;; wanted = std::min(4 * wanted, longest_line)) {
    const std::string_view text = waiting(wanted);
    if (ended_ && !text.empty() && !text.ends_with('\n')) {
      // One LF after bare CRs would make a single line end of them all.
      if (text.ends_with('\r') && !text.contains('\n')) {
        std::fill(buffer_.end() - (text.size() - text.find_last_not_of('\r') - 1), buffer_.end(),
                  '\n');
      } else {
        buffer_.push_back('\n');
      }
      continue;
    }
    if (const std::size_t length = measure(text); length > 0) return length;
    if (ended_) return text.size();
    if (wanted == longest_line) {
      refuse(line_,
             fmt::format("this row, which starts {}, is over the limit of {} MiB. Look for a "
                         "quote that is never closed, or for missing line ends.",
                         quote(text), longest_line >> 20));
    }
  }
}

std::string Input::sample() {
  const std::size_t length = whole_rows(sample_bytes, [&](std::string_view text) {
    return ended_ ? text.size() : length_of_whole_rows(text, {});
  });
  return std::string{waiting(0).substr(0, length)};
}

std::optional<std::string> Input::peek_line() {
  if (whole_rows(256, length_of_first_line) == 0) return std::nullopt;
  const std::string_view text = waiting(0);
  return std::string{text.substr(0, text.find_first_of("\r\n"))};
}

std::optional<std::string> Input::take_line() {
  auto line = peek_line();
  consumed_ += length_of_first_line(waiting(0));
  if (line) ++line_;
  return line;
}

void Input::skip_lines(std::uint64_t count) {
  while (count-- > 0 && take_line()) {
  }
}

bool Input::take_rows(const Dialect& dialect, Buffer<char>& rows) {
  if (position() >= end_) {
    rows.clear();
    return false;
  }
  const std::size_t length = whole_rows(
      chunk_bytes, [&](std::string_view text) { return length_of_whole_rows(text, dialect); });
  const std::string_view text = waiting(0);
  line_ += count_lines(text.substr(0, length));
  if (const auto nul = text.substr(0, length).find('\0'); nul != std::string_view::npos) {
    refuse(line_ - count_lines(text.substr(nul, length - nul)),
           "found a NUL byte, so the file is damaged here. Fetch or save it again.");
  }
  rows.clear();
  if (std::exchange(consumed_, 0) == 0) {
    rows.append(text.substr(length));
    rows.swap(buffer_);
    rows.resize(length);
  } else {
    rows.append(text.substr(0, length));
    consumed_ = static_cast<std::size_t>(text.data() - buffer_.data()) + length;
  }
  return length > 0;
}

std::string Input::take_bytes(std::size_t count) {
  std::string bytes{waiting(count)};
  consumed_ += bytes.size();
  return bytes;
}

std::optional<double> Input::fraction_read() const {
  if (gauge_->size == 0 || end_ < 1) return std::nullopt;
  return static_cast<double>(gauge_->read) / static_cast<double>(gauge_->size);
}

void Input::refuse(std::uint64_t line, const std::string& problem) const {
  throw InputError{fmt::format("{}:{}: {}", name_, line, problem)};
}

void Input::refuse(const std::string& problem) const {
  throw InputError{fmt::format("{}: {}", name_, problem)};
}

}  // namespace blockgraph
