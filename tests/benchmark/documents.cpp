// Times `xml`, `keyword` and `terrain` on generated inputs of two sizes, one ten times the other.
// At both sizes a query has about as many matches, or covers as much ground.
#include <cmath>
#include <fstream>

#include <fmt/core.h>

#include "blockgraph/query/query_job.hpp"
#include "blockgraph/support/leftovers.hpp"
#include "blockgraph/support/random.hpp"
#include "blockgraph/support/stopwatch.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph::benchmark {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t text_queries = 30000;

fs::path saved(const fs::path& path, const std::string& text) {
  std::ofstream{path} << text;
  return path;
}

/// Runs the command's own code. The rate counts reading a query's words, searching and writing.
void time_queries(const std::string& title, const fs::path& input, const std::string& queries,
                  Settings settings) {
  const fs::path folder = input.parent_path();
  settings.insert({{"graph.path", input.string()},
                   {"query.queries", saved(folder / "queries.txt", queries).string()},
                   {"output", (folder / "answers.tsv").string()},
                   {"workers", "2"}});
  const auto [oracle, tally] = answer_job(make_job(settings));
  const Seconds& seconds = oracle->outcome.seconds;
  fmt::print("| {} | {} | {:.2f} s | {} | {} |\n", title,
             byte_size(static_cast<double>(fs::file_size(input))),
             seconds.load + seconds.partition + seconds.index,
             with_commas(oracle->outcome.result->metrics.total().touched / tally.answered()),
             with_commas(std::llround(tally.answered() / (seconds.compute + seconds.write))));
  std::fflush(stdout);
}

/// Articles with three authors and a title. An author has about 20 articles, and two words of each
/// title are in about 50. The other words are common, and follow Zipf's law.
class Bibliography {
 public:
  explicit Bibliography(std::uint32_t articles) : articles_{articles} {
    open("dblp", 0);
    for (std::uint32_t article = 0; article < articles; ++article) add_article(article);
    text += "</dblp>\n";
  }

  /// An author and a rare word of one article or, if not `selective`, an author and a tag.
  std::string queries(bool selective) const {
    std::string lines;
    for (std::size_t i = 0; i < text_queries; ++i) {
      const auto [author, topic] = pairs_[scramble(i) % pairs_.size()];
      lines += fmt::format("w{} {}\n", author, selective ? fmt::format("w{}", topic) : "title");
    }
    return lines;
  }

  /// A serial scan's queries a second, for SLCA. It has every element's words as numbers in memory.
  double scan_rate() const {
    constexpr std::size_t scans = 20;
    const Stopwatch watch;
    std::vector<std::uint8_t> masks(parents_.size());
    for (std::size_t i = 0; i < scans; ++i) {
      const auto [first, second] = pairs_[scramble(i) % pairs_.size()];
      std::ranges::fill(masks, 0);
      for (const auto& [element, word] : words_) {
        if (word == first || word == second) masks[element] |= word == first ? 1 : 2;
      }
      std::size_t answers = 0;
      for (std::size_t e = masks.size(); e-- > 1;) {
        if (masks[e] == 0) continue;
        answers += masks[e] == 3 ? 1 : 0;
        masks[parents_[e]] |= masks[e] >= 3 ? 7 : masks[e];
      }
      if (answers == 0)
        throw VerificationError{"the scan missed the article that its query came from"};
    }
    return scans / watch.seconds();
  }

  std::string text;

 private:
  static constexpr std::uint32_t common_words = 20000;

  std::uint32_t open(const std::string& tag, std::uint32_t parent) {
    text += "<" + tag + ">";
    parents_.push_back(parent);
    return static_cast<std::uint32_t>(parents_.size() - 1);
  }

  void add_leaf(const std::string& tag, std::uint32_t parent,
                const std::vector<std::uint32_t>& words) {
    const std::uint32_t element = open(tag, parent);
    for (const std::uint32_t& word : words) {
      text += fmt::format("{}w{}", &word == words.data() ? "" : " ", word);
      words_.emplace_back(element, word);
    }
    text += "</" + tag + ">\n";
  }

  void add_article(std::uint32_t number) {
    const auto common = [&] {
      return static_cast<std::uint32_t>(std::pow(common_words, random_.unit()));
    };
    const auto topic = [&] { return common_words + random_.below(articles_ / 25); };
    const auto author = [&] {
      return common_words + articles_ + random_.below(articles_ * 3 / 20);
    };
    const std::uint32_t article = open(fmt::format(R"(article key="journals/{}")", number), 0);
    const auto [first_author, first_topic] = pairs_.emplace_back(std::array{author(), topic()});
    for (const std::uint32_t name : {first_author, author(), author()})
      add_leaf("author", article, {common(), name});
    add_leaf("title", article,
             {common(), first_topic, common(), common(), topic(), common(), common(), common()});
    add_leaf("journal", article, {common(), common()});
    text += "</article>\n";
  }

  std::uint32_t articles_;
  Random random_{1};
  std::vector<std::uint32_t> parents_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> words_;  ///< With the element of each.
  std::vector<std::array<std::uint32_t, 2>> pairs_;
};

void time_xml(const fs::path& folder, std::uint32_t scale) {
  const Bibliography document{47000 * scale};
  const fs::path file = saved(folder / "articles.xml", document.text);
  time_queries("`slca`", file, document.queries(true), {{"query.kind", "xml"}});
  Job storing = make_job({{"graph.path", file.string()}});
  storing.output = folder / "articles.blocks";
  partition_job(storing);
  for (const std::string semantics : {"elca", "maxmatch"})
    time_queries("`" + semantics + "`, from a store", storing.output, document.queries(true),
                 {{"query.kind", "xml"}, {"query.semantics", semantics}});
  time_queries("`slca` with a common word, from a store", storing.output, document.queries(false),
               {{"query.kind", "xml"}});
  fmt::print("| a serial scan | {} | | all | {:.0f} |\n",
             byte_size(static_cast<double>(document.text.size())), document.scan_rate());
}

/// Each subject shares its name with about four others, and has three edges to anywhere.
void time_keyword(const fs::path& folder, std::uint32_t scale) {
  const std::uint32_t subjects = 40000 * scale;
  const auto name = [&](std::uint32_t subject) { return scramble(subject) % (subjects / 5); };
  Random random{1};
  std::string triples;
  std::string queries;
  for (std::uint32_t subject = 0; subject < subjects; ++subject) {
    const std::array objects{random.below(subjects), random.below(subjects),
                             random.below(subjects)};
    triples += fmt::format("<http://example.org/s{}> <http://example.org/name> \"w{}\" .\n",
                           subject, name(subject));
    for (const auto object : objects)
      triples += fmt::format(
          "<http://example.org/s{}> <http://example.org/p{}> <http://example.org/s{}> .\n", subject,
          random.below(20), object);
    if (subject < text_queries)
      queries += fmt::format("w{} w{}\n", name(objects[0]), name(objects[1]));
  }
  time_queries("`keyword`", saved(folder / "graph.nt", triples), queries,
               {{"query.kind", "keyword"}});
}

/// Hills of 30 m cells, with trips of 1.5 km.
void time_terrain(const fs::path& folder, std::uint32_t scale) {
  const auto side = static_cast<int>(1000 * std::sqrt(scale));
  std::string grid =
      fmt::format("ncols {0}\nnrows {0}\nxllcorner 0\nyllcorner 0\ncellsize 30\n", side);
  for (int y = 0; y < side; ++y, grid += "\n") {
    for (int x = 0; x < side; ++x)
      grid += fmt::format("{:.0f} ", 900 + 200 * std::sin(x / 17.0) * std::cos(y / 23.0) +
                                         40 * std::sin((x + 2 * y) / 9.0));
  }
  Random random{1};
  std::string queries;
  for (int i = 0; i < 1000; ++i) {
    const double x = 1500 + random.unit() * (30 * side - 3000);
    const double y = 1500 + random.unit() * (30 * side - 3000);
    queries += fmt::format("{} {} {} {}\n", x, y, x + 1500 * std::cos(i), y + 1500 * std::sin(i));
  }
  time_queries("`terrain`", saved(folder / "hills.asc", grid), queries,
               {{"query.kind", "terrain"}});
}

}  // namespace
}  // namespace blockgraph::benchmark

int main() try {
  using namespace blockgraph::benchmark;
  const blockgraph::TemporaryFolder folder;
  fmt::print(
      "| queries | input | ready in | touched by each | a second |\n|---|--:|--:|--:|--:|\n");
  for (const auto time : {time_xml, time_keyword, time_terrain}) {
    for (const std::uint32_t scale : {1, 10}) time(folder.path(), scale);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "benchmark: %s\n", error.what());
  return 1;
}
