#include "blockgraph/query/query_job.hpp"

#include <deque>

#include <fmt/format.h>

#include "blockgraph/io/write_table.hpp"
#include "blockgraph/job/launcher.hpp"
#include "blockgraph/program/checker.hpp"
#include "blockgraph/query/query_file.hpp"
#include "blockgraph/query/ranks_of.hpp"
#include "blockgraph/support/memory.hpp"
#include "blockgraph/support/progress.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::size_t most_remarks = 10;

/// Answers take several times more room as cells than as bytes, so only so many are cells at once.
constexpr std::size_t queries_per_slice = 1 << 15;

/// The single query that the job's fields make. None if it has a file of them instead.
std::optional<QueryList> single_query(const Job& job, const Syntax& syntax) {
  std::vector<std::string> flags;
  std::vector<std::string> values;
  for (const auto& field : syntax.fields) {
    flags.push_back("--" + field.name);
    const auto given = job.query.arguments.find(field.name);
    if (given != job.query.arguments.end())
      values.push_back(fmt::format("{}", fmt::join(given->second.values, " ")));
  }
  if (values.size() != (job.query.file.empty() ? flags.size() : 0)) {
    throw UsageError{
        located(job.file.string(),
                fmt::format("give either one query, with {}, or a file of them, with --queries.",
                            fmt::join(flags, " and ")))};
  }
  if (!job.query.file.empty()) return std::nullopt;
  const auto words = words_of(syntax, std::move(values));
  QueryList list{syntax};
  list.add(1, std::vector<std::string_view>{words.begin(), words.end()});
  return list;
}

/// Puts a list of queries through the engine, and keeps the replies in the list's order.
class Sitting {
 public:
  Sitting(Oracle& oracle, const QueryList& list) : oracle_{oracle}, places_(list.size()) {
    const Stopwatch posing;
    Feed feed;
    std::vector<std::string_view> words;
    for (const auto& [query, problem] : list.problems)
      refused_[query] = {Status::malformed, problem};
    for (std::size_t query = 0; query < list.size(); ++query) {
      if (refused_.contains(query)) continue;
      list.read_words(query, words);
      const std::size_t start = bytes_.size();
      if (auto refusal = oracle.pose(words, bytes_)) {
        refused_[query] = std::move(*refusal);
        continue;
      }
      places_[query].request = {start, bytes_.size() - start};
      feed.submit(query, at(places_[query].request));
    }
    feed.close();
    oracle.outcome.seconds.compute += posing.seconds();

    const ProgressPhase phase{"answering", list.size() - refused_.size()};
    oracle.answer(feed, {.on_replies = [&](std::span<const Reply> replies) {
                    for (const auto& [query, ending, body] : replies) {
                      places_[query].reply = {bytes_.size(), body.size()};
                      places_[query].ending = ending;
                      bytes_.append(body);
                    }
                  }});
  }

  Verdict verdict(std::size_t query) const {
    if (const auto found = refused_.find(query); found != refused_.end()) {
      return {found->second.status, found->second.problem};
    }
    const Place& place = places_[query];
    return oracle_.settle(at(place.request), {query, place.ending, at(place.reply)});
  }

 private:
  struct Extent {
    std::size_t start = 0;
    std::size_t size = 0;
  };
  struct Place {
    Extent request;
    Extent reply;
    Ending ending = Ending::failed;
  };

  std::span<const char> at(Extent extent) const {
    return {bytes_.data() + extent.start, extent.size};
  }

  const Oracle& oracle_;
  Bytes bytes_;
  std::vector<Place> places_;
  std::map<std::size_t, Verdict> refused_;
};

/// Verifies, tallies and writes the verdicts, a slice at a time.
class Scribe {
 public:
  Scribe(AnsweredJob& done, const QueryList& list, std::string source)
      : oracle_{*done.oracle}, tally_{done.tally}, list_{list}, source_{std::move(source)} {}

  void verify(const Sitting& sitting) {
    const ProgressPhase phase{"verifying", list_.size()};
    Serial serial{oracle_.graph().table_with_attributes(), oracle_.parameters};
    const AnswerCheck check = oracle_.kind().checker(serial);
    std::vector<std::string_view> words;
    for (std::size_t query = 0; query < list_.size(); ++query, ++progress().done) {
      const Verdict verdict = sitting.verdict(query);
      list_.read_words(query, words);
      try {
        if (verdict.is_answered()) check({words, oracle_.graph()}, verdict.answer);
      } catch (const VerificationError& error) {
        throw VerificationError{
            located(place(query),
                    fmt::format("{} disagrees with its serial checker: {}. No result was written.",
                                oracle_.kind().name, error.what()))};
      }
    }
  }

  void write(const Sitting& sitting, TableFormat format, OutputFile& file) {
    const std::vector<std::string>& words = oracle_.kind().syntax.words;
    TableRows table{
        words.empty() ? std::vector<std::string>{"query"} : words, 0,
        [this](std::size_t row, std::size_t column) { return cell(rows_[row], column); },
        oracle_.graph().graph.ids};
    table.columns.append_range(oracle_.columns());
    for (first_ = 0; first_ == 0 || first_ < list_.size(); first_ += queries_per_slice) {
      verdicts_.resize(std::min(queries_per_slice, list_.size() - first_));
      rows_.clear();
      for (std::size_t i = 0; i < verdicts_.size(); ++i) {
        verdicts_[i] = sitting.verdict(first_ + i);
        take_in(i);
      }
      table.count = rows_.size();
      table.continues = first_ > 0;
      oracle_.outcome.guarded_cells += write_table(table, format, file);
    }
  }

  /// After `write`.
  void draw(std::deque<OutputFile>& files) const {
    for (const auto& [key, path] : oracle_.job().query.drawings)
      files.emplace_back(path).write(oracle_.drawings.at(key)(sketches_));
  }

 private:
  struct Row {
    std::size_t verdict;
    std::size_t first_cell;
  };

  std::string place(std::size_t query) const {
    return source_.empty() ? "" : fmt::format("{}:{}", source_, list_.line(query));
  }

  void take_in(std::size_t i) {
    const Verdict& verdict = verdicts_[i];
    ++tally_.by_status.at(std::to_underlying(verdict.status));
    if (!verdict.is_answered()) {
      if (source_.empty() && verdict.status < Status::timed_out)
        throw InputError{verdict.problem + "."};
      if (source_.empty()) throw RunError{verdict.problem + "."};
      if (tally_.problems.size() < most_remarks)
        tally_.problems.push_back(located(place(first_ + i), verdict.problem));
      if (!oracle_.kind().syntax.words.empty()) rows_.push_back({i, 0});
      return;
    }
    const Answer& answer = verdict.answer;
    if (answer.sketch.has_value()) sketches_.push_back(answer.sketch);
    tally_.without_rows += answer.cells.empty() ? 1 : 0;
    for (std::size_t cell = 0; cell < answer.cells.size(); cell += oracle_.columns().size())
      rows_.push_back({i, cell});
    for (const std::string& note : answer.notes) {
      if (std::ranges::contains(tally_.notes, note) || tally_.notes.size() > most_remarks) continue;
      tally_.notes.push_back(tally_.notes.size() < most_remarks ? note : "and more like these");
    }
  }

  /// A query with no answer has its status where the answer would start.
  RowCell cell(Row row, std::size_t column) const {
    const std::size_t query = first_ + row.verdict;
    const std::size_t words = oracle_.kind().syntax.words.size();
    if (column < words) return Cell{std::string{list_.word(query, column)}};
    if (column == 0) return Cell{Int128{list_.line(query)}};
    column -= std::max<std::size_t>(words, 1);
    const Verdict& verdict = verdicts_[row.verdict];
    if (verdict.is_answered()) return verdict.answer.cells[row.first_cell + column];
    return column == 0 ? Cell{std::string{name_of(verdict.status)}} : Cell{};
  }

  Oracle& oracle_;
  QueryTally& tally_;
  const QueryList& list_;
  std::string source_;  ///< Empty for a single query.
  std::size_t first_ = 0;
  std::vector<Verdict> verdicts_;
  std::vector<Row> rows_;
  std::vector<std::any> sketches_;
};

AnsweredJob answer_on_this_rank(Job job) {
  const Stopwatch whole;
  const QueryKind kind = kind_of(job);
  if (job.verify && !kind.checker)
    throw UsageError{kind.name + " has no serial checker for --verify."};
  if (job.query.file == "-" && std::ranges::contains(job.graph.paths, "-")) {
    throw UsageError{"the graph and the queries cannot both come from standard input."};
  }
  if (job.output.empty()) job.output = "-";
  const TableFormat format = table_format(job.output, job.output_format);
  std::optional<QueryList> list = single_query(job, kind.syntax);
  const bool is_first = ranks_of(job).rank == 0;
  if (!is_first) list.emplace(kind.syntax);
  std::optional<Input> input;
  if (!list) input.emplace(job.query.file);

  AnsweredJob done{std::make_unique<Oracle>(job)};
  Oracle& oracle = *done.oracle;
  Seconds& seconds = oracle.outcome.seconds;
  Stopwatch watch;
  if (input) list = read_queries(*input, kind.syntax, oracle.graph().graph.ids);
  seconds.load += watch.lap();
  oracle.prepare(list->size());
  oracle.notes.append_range(list->notes);
  const Sitting sitting{oracle, *list};
  if (!is_first) return done;

  watch.lap();
  Scribe scribe{done, *list, input ? input->name() : ""};
  if (job.verify) {
    scribe.verify(sitting);
    seconds.verify = watch.lap();
  }
  std::deque<OutputFile> files;
  scribe.write(sitting, format, files.emplace_back(job.output));
  scribe.draw(files);
  seconds.write = watch.lap();
  seconds.total = whole.seconds();
  oracle.outcome.peak_memory = peak_memory() + oracle.outcome.result->worker_memory;
  if (!job.report.empty()) files.emplace_back(job.report).write(report_text(done));
  for (OutputFile& file : files) file.commit();
  return done;
}

}  // namespace

AnsweredJob answer_job(Job job) {
  return with_cluster(job, [&](Cluster* cluster) {
    if (cluster != nullptr) job.run.cluster = cluster;
    return answer_on_this_rank(std::move(job));
  });
}

}  // namespace blockgraph
