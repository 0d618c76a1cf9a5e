// One text input, from a file or standard input, decompressed as it is read.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "blockgraph/io/byte_source.hpp"
#include "blockgraph/io/tokenizer.hpp"
#include "blockgraph/support/buffer.hpp"
#include "blockgraph/support/descriptor.hpp"

namespace blockgraph {

/// A hub's row in an adjacency list can be tens of megabytes.
inline constexpr std::size_t longest_line = std::size_t{256} << 20;

class Input {
 public:
  /// `-` is standard input.
  explicit Input(const std::filesystem::path& path);
  /// Text in memory, named as a file would be.
  Input(std::string name, std::string text);

  const std::string& name() const { return name_; }
  /// Empty unless the text is a named file's.
  const std::filesystem::path& path() const { return path_; }
  /// In lower case, without folders or a compression suffix; for an archive, its member's.
  const std::string& file_name() const { return file_name_; }

  /// The members of an archive that were taken for descriptions, as far as it has been read.
  std::vector<std::string> passed_over() const {
    return passed_over_ ? *passed_over_ : std::vector<std::string>{};
  }

  /// The number of the next line.
  std::uint64_t line() const { return line_; }
  /// How much of the file has been read, if its size is known.
  std::optional<double> fraction_read() const;

  /// The first whole lines of what is left, without consuming them. It ends with a line end.
  std::string sample();

  /// The next line, without its end. `take_line` consumes it.
  std::optional<std::string> peek_line();
  std::optional<std::string> take_line();
  void skip_lines(std::uint64_t count);

  /// Consumes about a megabyte of whole rows, ending with a line end. False when nothing is left.
  bool take_rows(const Dialect& dialect, Buffer<char>& rows);

  /// Consumes the next bytes, whatever they are. Empty at the end.
  std::string take_bytes(std::size_t count = chunk_bytes);

  /// For a file that is not compressed: where its unconsumed bytes start and end. None once it has
  /// all been read.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> plain_rest() const;
  /// Some bytes of such a file, whose first line has that number.
  Input part(std::uint64_t first, std::uint64_t last, std::uint64_t line) const;

  /// How far into the file the next rows are: from zero to just under one.
  double position() const;
  /// Makes `take_rows` take no more from that position on.
  void end_at(double position) { end_ = position; }

  /// Throws an `InputError` about a line, or about the whole file.
  [[noreturn]] void refuse(std::uint64_t line, const std::string& problem) const;
  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  static constexpr std::size_t chunk_bytes = 1 << 19;

  struct Gauge {
    std::uint64_t read = 0;
    std::uint64_t size = 0;

    /// Takes what a read returned, and throws if it failed.
    std::size_t count(std::ptrdiff_t bytes, const std::string& name);
  };

  Input() = default;
  ByteSource bytes_between(std::uint64_t first, std::uint64_t last) const;
  void open_layers();
  void refuse_unless_text();
  /// Reads until `count` bytes wait, or the input ends.
  std::string_view waiting(std::size_t count);
  /// The waiting bytes and the rest of the source, as one source.
  ByteSource rewound();
  /// The length of the first rows that `measure` finds whole, reading on until there are some.
  template <class Measure>
  std::size_t whole_rows(std::size_t least, const Measure& measure);

  std::string name_;
  std::string file_name_;
  std::filesystem::path path_;
  std::shared_ptr<Gauge> gauge_ = std::make_shared<Gauge>();
  std::shared_ptr<Descriptor> plain_file_;  ///< Null unless its bytes are the text.
  std::shared_ptr<const std::vector<std::string>> passed_over_;
  ByteSource source_;
  Buffer<char> buffer_;
  std::size_t consumed_ = 0;
  bool ended_ = false;
  std::uint64_t line_ = 1;
  double end_ = 1;
};

/// The name without .gz, .bz2, .xz, .zst or .zip.
std::string without_compression_suffix(std::string name);

}  // namespace blockgraph
