#include "blockgraph/query/service/wire.hpp"

#include <nlohmann/json.hpp>

#include "blockgraph/io/write_table.hpp"
#include "blockgraph/support/words.hpp"

namespace blockgraph {
namespace {

using namespace std::string_view_literals;
using Json = nlohmann::json;

[[noreturn]] void malformed(const std::string& problem) {
  throw BadQuery{BadQuery::Fault::malformed, problem};
}

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string text_of(const std::string& name, const Json& value, bool may_be_list = true) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number()) return value.dump();
  if (!value.is_array() || !may_be_list)
    malformed(name + " must be text or a number, but found " + value.type_name());
  std::string text;
  for (const Json& item : value) text += (text.empty() ? "" : " ") + text_of(name, item, false);
  return text;
}

Asked read_query(const Json& query, const Syntax& syntax) try {
  if (!query.is_object())
    malformed(std::string{"a query must be a JSON object, but found "} + query.type_name());
  for (const auto& [key, value] : query.get_ref<const Json::object_t&>()) {
    if (std::ranges::contains(syntax.fields, key, &Syntax::Field::name)) continue;
    std::vector<std::string> names;
    for (const auto& field : syntax.fields) names.push_back(field.name);
    malformed("unknown key " + quote(key) + ". " + suggestion(key, names));
  }
  std::vector<std::string> fields;
  for (const auto& [name, help] : syntax.fields) {
    const auto given = query.find(name);
    fields.push_back(given == query.end() ? "" : text_of(name, *given));
    if (fields.back().empty())
      malformed(std::string{"a query needs "}.append(name).append(": ").append(help));
  }
  return {words_of(syntax, std::move(fields))};
} catch (const BadQuery& bad) {
  return {{}, verdict_on(bad)};
}

void append_rows(Bytes& out, const Asked& asked, const Oracle& oracle) {
  const Names& ids = oracle.graph().graph.ids;
  const auto append_member = [&](const std::string& name, const RowCell& value) {
    append_json(out, Cell{name}, ids);
    out.push_back(':');
    append_json(out, value, ids);
    out.push_back(',');
  };
  const auto& words = oracle.kind().syntax.words;
  const auto& cells = asked.verdict->answer.cells;
  for (auto cell = cells.begin(); cell != cells.end();) {
    out.append(cell == cells.begin() ? "{"sv : ",{"sv);
    for (std::size_t i = 0; i < words.size(); ++i) append_member(words[i], Cell{asked.words[i]});
    for (const std::string& column : oracle.columns()) append_member(column, *cell++);
    out.back() = '}';
  }
}

Status append_answer(Bytes& out, const Asked& asked, const Oracle& oracle) {
  const Verdict& verdict = *asked.verdict;
  const std::size_t start = out.size();
  const auto refuse = [&](Status status, std::string_view problem) {
    out.resize(start);
    out.append(refusal(0, name_of(status), problem).body);
    out.resize(out.size() - 1);
    return status;
  };
  if (!verdict.is_answered()) return refuse(verdict.status, verdict.problem);
  try {
    for (const auto piece :
         {R"({"status":")"sv, std::string_view{name_of(verdict.status)}, R"(","rows":[)"sv})
      out.append(piece);
    append_rows(out, asked, oracle);
    out.push_back(']');
    if (!verdict.answer.notes.empty()) out.append(R"(,"notes":)" + dump(verdict.answer.notes));
    out.push_back('}');
    return verdict.status;
  } catch (const InputError& error) {
    return refuse(Status::failed, error.what());
  }
}

}  // namespace

HttpResponse refusal(int code, std::string_view status, std::string_view error) {
  return {code, R"({"status":)" + dump(status) + R"(,"error":)" + dump(error) + "}\n"};
}

int code_of(Status status) {
  constexpr std::array<int, status_names.size()> codes{200, 200, 404, 400, 504, 429, 500};
  return codes.at(std::to_underlying(status));
}

AskedBatch read_batch(const HttpRequest& request, const Syntax& syntax) {
  Json given = Json::object();
  try {
    if (request.method == "POST") given = Json::parse(request.body);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    return {{{{},
              Verdict{Status::malformed, "the body is not JSON: " +
                                             std::string{what.substr(what.find(' ') + 1, 200)}}}}};
  }
  for (const auto& [name, value] : request.parameters) {
    if (request.method == "POST" || !given.emplace(name, value).second) {
      return {{{{},
                Verdict{Status::malformed,
                        "give " + quote(name) +
                            " once: in the address of a GET, or in the body of a POST"}}}};
    }
  }
  if (!given.is_array()) return {{read_query(given, syntax)}};
  AskedBatch batch{.is_list = true};
  for (const Json& query : given) {
    batch.queries.push_back(read_query(query, syntax));
    if (batch.queries.size() > largest_batch) break;
  }
  return batch;
}

HttpResponse respond_to(const AskedBatch& batch, const Oracle& oracle) {
  Bytes out;
  HttpResponse response;
  if (batch.is_list) out.push_back('[');
  for (const Asked& asked : batch.queries) {
    if (&asked != batch.queries.data()) out.append(",\n"sv);
    const Status status = append_answer(out, asked, oracle);
    if (!batch.is_list || status == Status::overloaded) response.code = code_of(status);
  }
  out.append(batch.is_list ? "]\n"sv : "\n"sv);
  response.body.assign(out.data(), out.size());
  if (response.code == code_of(Status::overloaded)) response.headers["Retry-After"] = "1";
  return response;
}

HttpResponse describe(const Oracle& oracle) {
  const Graph& graph = oracle.graph().graph;
  Json about{{"kind", oracle.kind().name},   {"method", oracle.method},
             {"columns", oracle.columns()},  {"vertices", graph.vertex_count()},
             {"edges", graph.edge_count()},  {"directed", graph.directed()},
             {"version", BLOCKGRAPH_VERSION}};
  for (const auto& [name, help] : oracle.kind().syntax.fields) about["fields"][name] = help;
  return {200, dump(about) + "\n"};
}

}  // namespace blockgraph
