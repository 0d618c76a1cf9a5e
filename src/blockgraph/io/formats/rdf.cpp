// N-Triples, N-Quads, Turtle and TriG, through serd. A triple is an edge that is labelled with its
// predicate, unless its object is a literal: those stay with their subject. Named graphs are
// merged.
#include <cstdio>

#include <fmt/core.h>
#include <serd/serd.h>
#include <tsl/robin_set.h>
#include <xxhash.h>

#include "blockgraph/graph/documents.hpp"
#include "blockgraph/io/formats/elements.hpp"
#include "blockgraph/io/formats/formats.hpp"
#include "blockgraph/io/formats/long_strings.hpp"
#include "blockgraph/support/error.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

std::string_view text_of(const SerdNode& node) {
  return {reinterpret_cast<const char*>(node.buf), node.n_bytes};
}

/// Serd removes only the `.` and `..` that a relative IRI starts with. RFC 3986 removes them all.
void remove_dot_segments(std::string& iri) {
  const std::size_t end = std::min(iri.find_first_of("?#"), iri.size());
  std::size_t start = iri.find(':') + 1;
  if (iri.compare(start, 2, "//") == 0) start = iri.find('/', start + 2);
  if (start >= end || iri[start] != '/') return;
  std::string path;
  for (std::size_t at = start, next = 0; at < end; at = next) {
    next = std::min(iri.find('/', at + 1), end);
    const std::string_view segment = std::string_view{iri}.substr(at, next - at);
    if (segment == "/.." && !path.empty()) path.erase(path.rfind('/'));
    if (segment != "/." && segment != "/..") {
      path += segment;
    } else if (next == end) {
      path += '/';
    }
  }
  iri.replace(start, end - start, path);
}

SerdNode iri_node(const std::string& iri) {
  return serd_node_from_string(SERD_URI, reinterpret_cast<const std::uint8_t*>(iri.c_str()));
}

/// Serd 0.30 never frees the subject and the predicate of a quad, so each reader gets only so many.
constexpr std::size_t quads_for_a_reader = 4096;

using Digest = std::pair<std::uint64_t, std::uint64_t>;
struct FirstHalf {
  std::size_t operator()(const Digest& digest) const { return digest.first; }
};

class RdfReader {
 public:
  RdfReader(Input& input, EdgeSink& sink, SerdSyntax syntax, const char* name)
      : input_{input}, sink_{sink}, syntax_{syntax}, name_{name} {}

  void read() {
    sink_.detected(name_);
    sink_.declare_direction(input_, Direction::directed, "it is RDF");
    do {
      read_part();
    } while (is_paused_);
    sink_.flush(batch_, input_);
  }

 private:
  void read_part() {
    is_paused_ = false;
    quads_ = 0;
    const std::unique_ptr<SerdReader, void (*)(SerdReader*)> reader{
        serd_reader_new(syntax_, this, nullptr, relay<&RdfReader::base>, relay<&RdfReader::prefix>,
                        relay<&RdfReader::statement>, nullptr),
        serd_reader_free};
    serd_reader_set_strict(reader.get(), true);
    serd_reader_set_error_sink(reader.get(), relay<&RdfReader::complain>, this);
    // Serd tells a statement's line to nobody, so it gets one byte at a time, and lines are counted
    // here.
    const SerdStatus status = serd_reader_read_source(
        reader.get(),
        [](void* byte, std::size_t /*size*/, std::size_t /*count*/, void* self) -> std::size_t {
          relay<&RdfReader::give_byte>(self, static_cast<char*>(byte));
          return static_cast<RdfReader*>(self)->has_ended() ? 0 : 1;
        },
        [](void* /*self*/) { return 0; }, this, nullptr, 1);
    if (failure_) std::rethrow_exception(failure_);
    if (status > SERD_FAILURE || !has_ended()) refuse_syntax("expected a statement");
  }

  /// Exceptions must not pass through serd, which is C.
  template <auto Handler, class... Args>
  static SerdStatus relay(void* context, Args... args) {
    auto& self = *static_cast<RdfReader*>(context);
    try {
      if (!self.failure_) (self.*Handler)(args...);
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    return self.failure_ ? SERD_ERR_UNKNOWN : SERD_SUCCESS;
  }

  bool is_turtle() const { return syntax_ == SERD_TURTLE || syntax_ == SERD_TRIG; }
  bool has_ended() const { return bytes_.empty() || is_paused_ || failure_; }

  void give_byte(char* byte) {
    if (is_paused_) return;
    if (given_ == bytes_.size()) {
      bytes_ = is_turtle() ? escape_(input_.take_bytes()) : input_.take_bytes();
      given_ = 0;
      if (bytes_.empty()) return;
    }
    *byte = bytes_[given_++];
    const auto previous = static_cast<char>(recent_);
    line_ += previous == '\n' || (previous == '\r' && *byte != '\n') ? 1 : 0;
    if (*byte == '\0')
      input_.refuse(line_,
                    "found a NUL byte, so the file is damaged here. Fetch or save it again.");
    if ((recent_ >> 8 & 0xffff) == ('_' << 8 | ':') && is_digit(*byte)) {
      has_small_b_ |= previous == 'b';
      has_capital_b_ |= previous == 'B';
    }
    recent_ = recent_ << 8 | static_cast<unsigned char>(*byte);
  }

  [[noreturn]] void refuse_syntax(std::string_view problem) const {
    input_.refuse(
        line_, fmt::format("the {} is malformed: {}. Correct it, or name another --format.", name_,
                           printable(problem)));
  }

  void complain(const SerdError* error) const {
    std::array<char, 200> problem{};
    std::vsnprintf(problem.data(), problem.size(), error->fmt, *error->args);
    const std::string_view text{problem.data()};
    refuse_syntax(text.substr(0, text.find_last_not_of('\n') + 1));
  }

  /// False for a prefix that is not defined.
  bool expand(const SerdNode& node, std::string& out) const {
    if (node.type == SERD_URI && serd_uri_string_has_scheme(node.buf)) {
      out = text_of(node);
      return true;
    }
    SerdNode whole = serd_env_expand_node(names_.get(), &node);
    if (whole.buf == nullptr) return false;
    out = text_of(whole);
    if (node.type == SERD_URI && serd_uri_string_has_scheme(whole.buf)) remove_dot_segments(out);
    serd_node_free(&whole);
    return true;
  }

  void base(const SerdNode* iri) {
    std::string whole;
    expand(*iri, whole);
    whole.resize(std::min(whole.find('#'), whole.size()));  // Serd would keep it in `<>`.
    const SerdNode node = iri_node(whole);
    serd_env_set_base_uri(names_.get(), &node);
  }

  void prefix(const SerdNode* name, const SerdNode* iri) {
    std::string whole;
    expand(*iri, whole);
    const SerdNode node = iri_node(whole);
    serd_env_set_prefix(names_.get(), name, &node);
  }

  /// In Turtle, serd calls unnamed nodes b1, b2 and so on, and turns the file's own `b1` into `B1`.
  bool is_numbered(const SerdNode& node, char letter) const {
    return is_turtle() && node.type == SERD_BLANK && text_of(node).starts_with(letter) &&
           is_digit(static_cast<char>(node.buf[1]));
  }

  /// A blank node's label holds only within its file.
  void spell_blank(const SerdNode& node, std::string& out) const {
    out.assign("_:").append(text_of(node));
    if (is_numbered(node, 'b')) out = fmt::format("_:[{}]", out.substr(3));
    if (is_numbered(node, 'B') && has_small_b_) {
      if (has_capital_b_)
        throw BadRow{
            "blank nodes are named both like _:b1 and like _:B1, which serd confuses. Rename one "
            "kind."};
      out[2] = 'b';
    }
    if (sink_.file_number() > 1) out += fmt::format("@{}", sink_.file_number());
  }

  void spell(const SerdNode& node, std::string& out) const {
    if (node.type == SERD_BLANK) return spell_blank(node, out);
    if (!expand(node, out)) {
      throw BadRow{
          fmt::format("{} has no prefix that is defined. Add its @prefix, or write a whole IRI in "
                      "angle brackets.",
                      quote(text_of(node)))};
    }
    if (out.empty()) out = "<>";
  }

  /// Serd recurses into brackets, with no limit of its own. A list's next node is at the same
  /// depth.
  void follow_nesting(SerdStatementFlags flags, const SerdNode& object) {
    if (!is_numbered(object, 'b')) return;
    while (!open_.empty() && open_.back() != subject_) open_.pop_back();
    if ((flags & (SERD_ANON_O_BEGIN | SERD_LIST_O_BEGIN | SERD_EMPTY_O)) == 0 && !open_.empty())
      open_.pop_back();
    open_.push_back(object_);
    if (open_.size() > deepest_nesting)
      input_.refuse(
          line_,
          fmt::format("brackets nest deeper than the limit of {}. Give the blank nodes names.",
                      deepest_nesting));
  }

  void statement(SerdStatementFlags flags, const SerdNode* /*graph*/, const SerdNode* subject,
                 const SerdNode* predicate, const SerdNode* object, const SerdNode* /*datatype*/,
                 const SerdNode* /*language*/) {
    try {
      spell(*subject, subject_);
      spell(*predicate, predicate_);
      if (object->type == SERD_LITERAL) {
        add_literal(text_of(*object));
      } else {
        spell(*object, object_);
        follow_nesting(flags, *object);
        add_edge();
      }
    } catch (const BadRow& bad) {
      input_.refuse(line_, bad.problem);
    }
    sink_.flush(batch_, input_, false);
    // Serd has read one byte past the statement. If that is a blank, the next reader can do
    // without.
    is_paused_ =
        syntax_ == SERD_NQUADS && ++quads_ >= quads_for_a_reader && (recent_ & 0xff) <= ' ';
  }

  void add_literal(std::string_view text) {
    batch_.add_vertex(subject_);
    if (!literals_) return;
    object_ = '"';
    append_squeezed(object_, text);
    append_squeezed(object_.append("\"\t"), predicate_);
    batch_.set_vertex_attribute(literals_, object_);
  }

  /// A graph is a set of triples, so one that is repeated counts once.
  void add_edge() {
    triple_.assign(subject_).append(1, '\0').append(predicate_).append(1, '\0').append(object_);
    const XXH128_hash_t digest = XXH3_128bits(triple_.data(), triple_.size());
    if (!seen_.insert({digest.low64, digest.high64}).second) return;
    batch_.add_edge(subject_, object_);
    batch_.set_edge_attribute(label_, predicate_);
  }

  Input& input_;
  EdgeSink& sink_;
  SerdSyntax syntax_;
  const char* name_;
  ColumnIndex label_ = sink_.edge_column(rdf_attribute::predicate);
  ColumnIndex literals_ = sink_.vertex_list(rdf_attribute::literals);
  std::unique_ptr<SerdEnv, void (*)(SerdEnv*)> names_{serd_env_new(nullptr), serd_env_free};
  std::exception_ptr failure_;

  LongStringEscaper escape_;
  std::string bytes_;
  std::size_t given_ = 0;
  std::uint32_t recent_ = 0;  ///< The last four bytes.
  std::uint64_t line_ = 1;
  std::size_t quads_ = 0;
  bool is_paused_ = false;  ///< Serd is told that the input has ended.
  bool has_small_b_ = false;
  bool has_capital_b_ = false;

  std::string subject_;
  std::string predicate_;
  std::string object_;
  std::string triple_;
  std::vector<std::string> open_;  ///< The unnamed nodes that serd may be inside.
  tsl::robin_set<Digest, FirstHalf> seen_;
  Batch batch_;
};

}  // namespace

void read_ntriples(Input& input, EdgeSink& sink) {
  RdfReader{input, sink, SERD_NTRIPLES, "N-Triples"}.read();
}
void read_nquads(Input& input, EdgeSink& sink) {
  RdfReader{input, sink, SERD_NQUADS, "N-Quads"}.read();
}
void read_turtle(Input& input, EdgeSink& sink) {
  RdfReader{input, sink, SERD_TURTLE, "Turtle"}.read();
}
void read_trig(Input& input, EdgeSink& sink) { RdfReader{input, sink, SERD_TRIG, "TriG"}.read(); }

}  // namespace blockgraph
