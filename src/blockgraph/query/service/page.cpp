#include "blockgraph/query/service/page.hpp"

#include <fmt/core.h>

#include "blockgraph/io/write_table.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 1> embedded{{
#include "service_page.inc"
}};

constexpr std::size_t most_rows = 1000;

std::string escape_markup(std::string_view text) {
  std::string html;
  for (const char c : text) {
    html +=
        !std::string_view{"<>&\"'"}.contains(c) ? std::string(1, c) : fmt::format("&#{};", int{c});
  }
  return html;
}

std::string form_fields(const Syntax& syntax, const HttpRequest& request) {
  std::string html;
  for (const auto& [name, help] : syntax.fields) {
    const auto given = request.parameters.find(name);
    html += fmt::format(
        R"(<label>{0} <small>{1}</small><input name="{0}" value="{2}" required></label>)",
        escape_markup(name), escape_markup(help),
        given == request.parameters.end() ? "" : escape_markup(given->second));
  }
  return html;
}

std::string table_of(const Answer& answer, const Oracle& oracle) {
  const std::size_t width = oracle.columns().size();
  if (answer.cells.empty()) return "<p>Nothing matches.</p>";
  std::string html = "<table><tr>";
  for (const std::string& column : oracle.columns()) html += "<th>" + escape_markup(column);
  for (std::size_t i = 0; i < std::min(answer.cells.size(), most_rows * width); ++i) {
    html += (i % width == 0 ? "\n<tr><td>" : "<td>") +
            escape_markup(plain_text(answer.cells[i], oracle.graph().graph.ids));
  }
  html += "</table>";
  if (answer.cells.size() > most_rows * width) {
    html += fmt::format("<p>These are the first {} of {}.</p>", with_commas(most_rows),
                        counted(answer.cells.size() / width, "row"));
  }
  return html;
}

std::string answer_of(const Verdict& verdict, const Oracle& oracle) {
  std::string html = fmt::format(R"(<p role="status"><b>{}</b> {}</p>)", name_of(verdict.status),
                                 escape_markup(verdict.problem));
  if (verdict.is_answered()) html += table_of(verdict.answer, oracle);
  for (const std::string& note : verdict.answer.notes) html += "<p>" + escape_markup(note) + "</p>";
  return html;
}

}  // namespace

HttpResponse page(const Oracle& oracle, const HttpRequest& request, const Asked* asked) {
  const Graph& graph = oracle.graph().graph;
  const QueryKind& kind = oracle.kind();
  return {
      asked != nullptr ? code_of(asked->verdict->status) : 200,
      fmt::format(fmt::runtime(embedded[0].second), fmt::arg("kind", escape_markup(kind.name)),
                  fmt::arg("summary", escape_markup(kind.summary)),
                  fmt::arg("size", counted(graph.vertex_count(), "vertex", "vertices") + " and " +
                                       counted(graph.edge_count(), "edge")),
                  fmt::arg("fields", form_fields(kind.syntax, request)),
                  fmt::arg("answer", asked != nullptr ? answer_of(*asked->verdict, oracle) : "")),
      "text/html; charset=utf-8",
      {{"Content-Security-Policy",
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors "
        "'none'"}}};
}

}  // namespace blockgraph
