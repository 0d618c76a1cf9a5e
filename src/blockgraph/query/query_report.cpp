#include <nlohmann/json.hpp>

#include "blockgraph/job/report.hpp"
#include "blockgraph/query/query_job.hpp"

namespace blockgraph {

std::string report_text(const AnsweredJob& done) {
  using Json = nlohmann::ordered_json;
  const Oracle& oracle = *done.oracle;
  Json report = Json::parse(report_text(oracle.job(), oracle.outcome));
  report["per_round"] = Json::array();  // Workers keep one record of all their rounds.
  report["seconds"]["index"] = oracle.outcome.seconds.index;
  report["queries"] = done.tally.total();
  for (std::size_t i = 0; i < status_names.size(); ++i)
    report["result"][status_names.at(i)] = done.tally.by_status.at(i);
  report["vertices_touched"] = oracle.outcome.result->metrics.total().touched;
  report["index_bytes"] = oracle.index_bytes;

  Json& query = report["config"]["query"];
  query["capacity"] = oracle.job().run.capacity;
  const auto put = [&](const std::string& name, const std::vector<std::string>& values) {
    query[name] = values.size() == 1 ? Json(values[0]) : Json(values);
  };
  for (const auto& [name, argument] : oracle.job().query.arguments) put(name, argument.values);
  for (const Parameter& parameter : oracle.parameters) put(parameter.name, parameter.values);
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace blockgraph
