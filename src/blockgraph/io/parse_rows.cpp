#include "blockgraph/io/parse_rows.hpp"

#include <condition_variable>
#include <mutex>

#include <fmt/core.h>

#include "blockgraph/io/each_row.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

struct Chunk {
  Buffer<char> text;
  std::uint64_t first_line = 0;
  std::optional<double> fraction_read;
  Batch batch;
  std::uint64_t bad_rows = 0;
  std::string first_bad_row;
  RowNotes notes;
  std::exception_ptr failure;
};

template <std::size_t Width>
[[gnu::flatten]] void add_plain_edges(Rows& rows, Batch& batch) {
  for (std::array<std::uint32_t, Width> numbers{}; rows.next_numbers(numbers);) {
    batch.add_edge(numbers[0], numbers[1]);
    if constexpr (Width == 3) batch.set_weight(numbers[2]);
  }
}

/// Threads take turns to read a chunk and, later, to commit it. They parse side by side.
class Pipeline {
 public:
  Pipeline(Input& input, EdgeSink& sink, const RowParser& parser)
      : input_{input}, sink_{sink}, parser_{parser} {}

  void work() {
    for (Chunk chunk; const auto number = read(chunk);) {
      attempt(chunk, [&] { parse(chunk); });
      std::unique_lock lock{committing_};
      turn_.wait(lock, [&] { return committed_ == *number; });
      if (!failure_) {
        attempt(chunk, [&] { commit(chunk); });
        failure_ = chunk.failure;
      }
      if (failure_) stopped_ = true;
      ++committed_;
      turn_.notify_all();
    }
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  template <class Action>
  static void attempt(Chunk& chunk, const Action& action) {
    try {
      if (!chunk.failure) action();
    } catch (...) {
      chunk.failure = std::current_exception();
    }
  }

  std::optional<std::uint64_t> read(Chunk& chunk) {
    const std::lock_guard lock{reading_};
    if (stopped_) return std::nullopt;
    chunk.first_line = input_.line();
    attempt(chunk, [&] { input_.take_rows(parser_.dialect, chunk.text); });
    chunk.fraction_read = input_.fraction_read();
    if (chunk.failure || chunk.text.empty()) stopped_ = true;
    return chunks_++;
  }

  void parse(Chunk& chunk) {
    Rows rows{{chunk.text.data(), chunk.text.size()}, parser_.dialect, chunk.first_line};
    for (bool finished = false; !finished;) {
      try {
        while (next_row(rows, chunk.batch)) {
          parser_.parse(rows, chunk.batch);
          if (rows.padded_columns() != 0 || rows.looks_like_comment()) [[unlikely]]
            note(rows, chunk.notes);
        }
        finished = true;
      } catch (const BadRow& bad) {
        if (chunk.bad_rows++ > 0) continue;
        chunk.first_bad_row = describe_bad_row(input_, rows, bad);
        if (!sink_.options().skip_bad_rows) {
          throw InputError{chunk.first_bad_row + " To leave out such rows, add --skip-bad-rows."};
        }
      }
    }
    sink_.resolve(chunk.batch);
  }

  bool next_row(Rows& rows, Batch& batch) const {
    if (parser_.plain_width == 2) add_plain_edges<2>(rows, batch);
    if (parser_.plain_width == 3) add_plain_edges<3>(rows, batch);
    return rows.next();
  }

  void note(const Rows& row, RowNotes& notes) const {
    if (row.looks_like_comment() && notes.marked_row.empty()) {
      notes.marked_row = fmt::format(
          "lines that start like comments but fit the table are read as rows. The first: {}:{}: {}",
          input_.name(), row.line(), quote(row.text()));
    }
    const std::uint64_t padded = row.padded_columns() & parser_.id_columns;
    for (std::size_t i = 0; i < row.size() && notes.padded_id.empty(); ++i) {
      // Blanks round a number only line it up.
      if ((padded & column_bit(i)) == 0 || plain_number(row[i]) != not_plain) continue;
      notes.padded_id = fmt::format(
          "blanks round an id are dropped unless it is in double quotes. The first: {}:{}: {} in "
          "{}",
          input_.name(), row.line(), quote(row[i]), quote(row.text()));
    }
  }

  void commit(Chunk& chunk) {
    sink_.note_rows(std::exchange(chunk.notes, {}));
    if (chunk.bad_rows > 0) sink_.skip_row(chunk.first_bad_row, std::exchange(chunk.bad_rows, 0));
    if (parser_.before_commit) parser_.before_commit(chunk.batch);
    sink_.commit(chunk.batch, input_, chunk.fraction_read);
  }

  Input& input_;
  EdgeSink& sink_;
  const RowParser& parser_;
  std::mutex reading_;
  std::mutex committing_;
  std::condition_variable turn_;
  std::uint64_t chunks_ = 0;
  std::uint64_t committed_ = 0;
  std::atomic<bool> stopped_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void parse_rows(Input& input, EdgeSink& sink, const RowParser& parser) {
  sink.begin_rows(input, parser.dialect);
  const bool is_small = input.fraction_read().value_or(0) >= 1 && input.sample().size() < 32768;
  Pipeline pipeline{input, sink, parser};
  parallel_for(parser.one_thread || is_small ? 1 : available_cores(),
               [&](std::size_t /*index*/, unsigned /*thread*/) { pipeline.work(); });
  pipeline.rethrow();
}

std::vector<std::string> split_line(std::string line, const Dialect& dialect) {
  line += '\n';
  Rows rows{line, dialect};
  rows.next();
  return {rows.fields().begin(), rows.fields().end()};
}

std::optional<HeaderLine> peek_header_line(Input& input, const Dialect& dialect) {
  for (; const auto line = input.peek_line(); input.take_line()) {
    auto fields = split_line(*line, dialect);
    if (!fields.empty()) return HeaderLine{input.line(), *line, std::move(fields)};
  }
  return std::nullopt;
}

std::uint32_t numbered_vertex(std::string_view text, std::uint32_t count) {
  std::int64_t number = plain_number(text);
  if (number == not_plain) number = parse_integer(text).value_or(0);
  if (number >= 1 && number <= count) return static_cast<std::uint32_t>(number);
  throw BadRow{
      fmt::format("expected a vertex number from 1 to {}, but found {}. Correct the row or "
                  "the header.",
                  count, text.empty() ? "nothing" : quote(text))};
}

std::optional<double> declared_count(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos)
    return std::nullopt;
  return parse_real(text);
}

void check_declared(const Input& input, std::uint64_t line, double declared, std::uint64_t found,
                    std::string_view things) {
  if (declared == static_cast<double>(found)) return;
  input.refuse(line,
               fmt::format("this line declares {:.0f} {}, but the file holds {}. If it was cut "
                           "short, fetch it again; if it was edited, correct the count.",
                           declared, things, found));
}

}  // namespace blockgraph
