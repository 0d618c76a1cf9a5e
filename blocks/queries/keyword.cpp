// `keyword`: the roots that reach a match of every keyword along out-edges, each within `max-hops`.
// They are ranked by their total hops and then by id. Of equally near matches the least is taken.
//
// Matches spread against the edges, one hop in two rounds: labels settle, and then they move on. In
// between, every block learns how many roots there are. After h hops, a root that is still missing
// a keyword will total over h, so the search ends once `top` roots total no more than that.
#include "blocks/checkers/keyword.hpp"

#include <numeric>

#include "blockgraph/program/query/program.hpp"
#include "blocks/queries/keyword/graph_words.hpp"

namespace blockgraph {
namespace {

struct Offer {
  std::uint32_t keyword = 0;
  Match match;
};

struct Root {
  std::uint64_t hops = 0;
  Id id = no_id;
  std::vector<Match> matches;
};

/// How many roots have each small total of hops.
struct RootCounts {
  std::array<std::uint32_t, 16> by_hops{};

  std::uint64_t within(std::size_t hops) const {
    return std::accumulate(by_hops.begin(), by_hops.begin() + std::min(hops + 1, by_hops.size()),
                           std::uint64_t{0});
  }
  friend RootCounts operator+(RootCounts a, const RootCounts& b) {
    std::ranges::transform(a.by_hops, b.by_hops, a.by_hops.begin(), std::plus{});
    return a;
  }
};

struct Labels {
  struct Label {
    Vertex vertex;
    std::uint32_t keyword;
  };

  Buffer<Match>
      matches;           ///< A row for each vertex that was touched, with a place for each keyword.
  Buffer<Label> newest;  ///< Those that were made at the latest hop.
  Buffer<Vertex> completed;  ///< At the latest hop.

  std::size_t bytes() const { return (matches.capacity() + newest.capacity()) * sizeof(Match); }
};

struct Row {
  std::uint32_t number = absent;
  std::uint32_t filled = 0;
};

class KeywordSearch : public QueryProgram<Keywords, Row, Offer, Labels, RootCounts, Root> {
 public:
  static constexpr Needs needs{.in_edges = true, .vertex_cut = true};

  explicit KeywordSearch(QuerySetup& setup)
      : max_hops_{static_cast<std::uint64_t>(
            setup.integer("max_hops", "how far a root may be from each match", 3, {0, INT32_MAX}))},
        top_{static_cast<std::size_t>(
            setup.integer("top", "how many roots to give, or 0 for all", 10, {0}))},
        words_{setup} {
    if (top_ == 0) top_ = SIZE_MAX;
  }

  Keywords read(const Question& question) const { return words_.vocabulary().read(question); }

  /// The letters only wake the blocks, which have their own seeds.
  Mail<Offer> start(const Keywords& keywords) const {
    Mail<Offer> mail;
    for (const Word word : keywords.words) {
      for (const Address holder : words_.holders(word)) mail.push_back({holder, {}});
    }
    return mail;
  }

  void compute(Step& step) const {
    step.round() % 2 == 0 ? settle(step, step.round() / 2) : spread(step, step.round() / 2);
  }

  static std::vector<std::string> columns() {
    return {"root", "hops", "keywords", "matches", "match_hops"};
  }

  void report(Outcome& outcome, Answer& answer) const {
    outcome.query.name_unmatched(answer);
    keep_best(outcome.findings);
    std::vector<Cell> keywords;
    for (const Word word : outcome.query.words)
      keywords.emplace_back(words_.vocabulary().text(word));
    for (const Root& root : outcome.findings) {
      std::vector<Cell> matches;
      std::vector<Cell> hops;
      for (const Match& match : root.matches) {
        matches.push_back(words_.describe(match));
        hops.emplace_back(Int128{match.hops});
      }
      answer.row(root.id, root.hops, keywords, std::move(matches), std::move(hops));
    }
  }

 private:
  static std::span<Match> matches_of(Step& step, Row& row) {
    Buffer<Match>& all = step.state().matches;
    const std::size_t width = step.query().words.size();
    if (row.number == absent) {
      row.number = static_cast<std::uint32_t>(all.size() / width);
      all.resize(all.size() + width, {});
    }
    return {all.data() + row.number * width, width};
  }

  static void offer(Step& step, Vertex v, const Offer& offered) {
    Row& row = step.values()[v];
    const auto matches = matches_of(step, row);
    if (offered.match >= matches[offered.keyword]) return;
    const Match old = std::exchange(matches[offered.keyword], offered.match);
    if (step.block().is_ghost(v)) return step.send(v, offered);
    if (old.exists()) return;
    step.state().newest.push_back({v, offered.keyword});
    if (++row.filled == matches.size()) step.state().completed.push_back(v);
  }

  void sow(Step& step, std::uint32_t hops) const {
    const BlockIndex here = step.block().index;
    for (std::uint32_t keyword = 0; keyword < step.query().words.size(); ++keyword) {
      for (const Seed& seed : words_.seeds(step.query().words[keyword], here)) {
        if (seed.match.hops == hops)
          offer(step, words_.vertex_of(seed, here), {keyword, seed.match});
      }
    }
  }

  void settle(Step& step, std::uint64_t hops) const {
    if (hops == 0) {
      sow(step, 0);
    } else {
      for (const auto& [v, offered] : step.inbox()) offer(step, v, offered);
    }
    hand_in_roots(step);
    if (hops == max_hops_ || (hops > 0 && step.state().newest.empty())) return;
    step.again();
    if (!step.block().vertex_cut) return;
    for (const auto [v, keyword] : step.state().newest)
      step.publish(v, {keyword, matches_of(step, step.values()[v])[keyword]});
  }

  void spread(Step& step, std::uint64_t hops) const {
    if (step.total_so_far().within(hops) >= top_) return step.stop();
    const View in_edges = step.reversed();
    const auto pass_on = [&](Vertex v, std::uint32_t keyword, Match match) {
      ++match.hops;
      for (const Vertex u : in_edges.neighbours(v)) offer(step, u, {keyword, match});
    };
    for (const auto [v, keyword] : std::exchange(step.state().newest, {}))
      pass_on(v, keyword, matches_of(step, step.values()[v])[keyword]);
    for (const auto& [ghost, published] : step.inbox())
      pass_on(ghost, published.keyword, published.match);
    if (hops == 0) sow(step, 1);
    if (!step.state().newest.empty()) step.again();
  }

  void hand_in_roots(Step& step) const {
    std::vector<Root> roots;
    RootCounts counts;
    for (const Vertex v : std::exchange(step.state().completed, {})) {
      Root& root = roots.emplace_back(Root{0, step.id(v)});
      for (const Match& match : matches_of(step, step.values()[v])) root.hops += match.hops;
      if (root.hops < counts.by_hops.size()) ++counts.by_hops[root.hops];
    }
    step.add(counts);
    keep_best(roots);
    for (Root& root : roots) {
      const auto matches = matches_of(step, step.values()[step.locate(root.id).vertex]);
      root.matches.assign(matches.begin(), matches.end());
      step.found(root);
    }
  }

  void keep_best(std::vector<Root>& roots) const {
    const std::size_t kept = std::min(top_, roots.size());
    std::ranges::partial_sort(roots, roots.begin() + kept, {},
                              [](const Root& root) { return std::pair{root.hops, root.id}; });
    roots.resize(kept);
  }

  std::uint64_t max_hops_;
  std::size_t top_;
  GraphWords words_;
};

const auto registered =
    register_kind({"keyword", "the vertices that are nearest to a match of each of some words",
                   line_of_keywords(), make_query<KeywordSearch>, check_keyword});

}  // namespace
}  // namespace blockgraph
