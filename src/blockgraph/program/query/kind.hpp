// A kind of query, as the commands see it: how one is written, and what its answer looks like.
#pragma once

#include <functional>

#include "blockgraph/program/registry.hpp"
#include "blockgraph/program/report.hpp"

namespace blockgraph {

struct Syntax {
  struct Field {
    std::string name;
    std::string help;
  };

  /// The flags of a single query, which are also its keys in a request to the service.
  std::vector<Field> fields;

  /// The words of a line, which are also the first columns of its answer. If there are more of
  /// them than fields, fields are split at commas and blanks, as in `--from 3,4`. If there are
  /// none, a query is a line of free text, and the first column, `query`, is the number of that
  /// line.
  std::vector<std::string> words;
};

/// A query that cannot be asked. It gets an answer that says so, and the others go on.
struct BadQuery : InputError {
  enum class Fault { malformed, unknown };

  BadQuery(Fault which, const std::string& problem) : InputError{problem}, fault{which} {}
  Fault fault;
};

/// A query as the user wrote it, with as many words as its syntax has. Free text is word zero.
class Question {
 public:
  Question(std::span<const std::string_view> words, const BlockGraph& graph)
      : words_{words}, graph_{graph} {}

  std::string_view text(std::size_t word = 0) const { return words_[word]; }

  /// These throw a `BadQuery`.
  Id id(std::size_t word) const;
  Address vertex(std::size_t word) const { return graph_.address(id(word)); }
  double number(std::size_t word) const;

 private:
  std::span<const std::string_view> words_;
  const BlockGraph& graph_;
};

using AnswerCell = std::variant<Cell, bool, std::vector<Id>, std::vector<Cell>>;

/// The rows of one query's answer: none, one or many.
struct Answer {
  std::vector<AnswerCell> cells;
  std::vector<std::string> notes;  ///< For the summary, which shows each text once.
  bool unreachable = false;        ///< The service gives that as the answer's status.
  std::any sketch;                 ///< What the program's drawings need of this answer.

  /// One value for each column: a number, an id, text, a truth, or a list of ids or of cells.
  template <class... Values>
  void row(Values&&... values) {
    (add(std::forward<Values>(values)), ...);
  }

 private:
  void add(bool truth) { cells.emplace_back(std::in_place_type<bool>, truth); }
  void add(std::vector<Cell> list) { cells.emplace_back(std::move(list)); }
  void add(std::vector<Id> ids) { cells.emplace_back(std::move(ids)); }
  template <class Value>
  void add(const Value& value) {
    cells.emplace_back(to_cell(value));
  }
};

/// A query program with its parameters and indexes. Any thread may call it.
class AnyQuery : public AnyProgram {
 public:
  virtual void read(const Question& question, Bytes& request) const = 0;
  /// `outcome` is what the engine handed back for `request`.
  virtual void report(Decoder request, Decoder outcome, Answer& answer) const = 0;

  std::vector<std::string> columns;  ///< After those that repeat the query.
};

class QuerySetup;
using QueryFactory = std::function<std::unique_ptr<AnyQuery>(QuerySetup&)>;

class Serial;
/// Throws a `VerificationError` unless the answer is right. It may remember earlier work.
using AnswerCheck = std::function<void(const Question&, const Answer&)>;

struct QueryKind {
  std::string name;
  std::string summary;
  Syntax syntax;
  QueryFactory make;

  /// For `--verify`: an independent serial algorithm, as program/checker.hpp describes.
  std::function<AnswerCheck(Serial&)> checker;

  /// Keys of a job, such as `graph.format`, that hold unless they are given or a store is opened.
  std::map<std::string, std::string> defaults;

  /// For many queries, a graph that cuts well gets up to this many blocks where it would have
  /// fewer, unless the job or a store has chosen them.
  BlockIndex wanted_blocks = 0;
};

/// Call it from a constant at namespace scope. A later kind of the same name replaces the earlier.
Registration register_kind(QueryKind kind);

/// By name.
std::vector<QueryKind> registered_kinds();

/// Throws a `UsageError` that suggests the nearest name. `place` starts its message.
QueryKind find_kind(const std::string& name, const std::string& place = {});

/// `--from A --to B`, or `A B` on a line.
Syntax pair_of_vertices();

}  // namespace blockgraph
