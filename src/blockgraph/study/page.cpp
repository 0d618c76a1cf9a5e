// page/data.d.ts describes the data that this file gives the page.
#include "blockgraph/study/page.hpp"

#include <nlohmann/json.hpp>

#include "blockgraph/study/text_table.hpp"
#include "blockgraph/support/parallel.hpp"
#include "blockgraph/version.hpp"

namespace blockgraph {
namespace {

using Json = nlohmann::json;

const std::map<std::string_view, std::string_view> page_files{
#include "page_files.inc"
};

/// Late rounds are averaged in ever longer spans, as a logarithmic axis would show them.
Json activity_of(const RunMetrics& metrics) {
  Json points = Json::array();
  for (std::size_t first = 0, last = 0; first < metrics.recorded_rounds(); first = last) {
    last = std::min(first + 1 + first / 50, metrics.recorded_rounds());
    Counters sum;
    for (std::size_t round = first; round < last; ++round) sum += metrics.of_round(round);
    const auto mean = [&](std::uint64_t total) {
      return static_cast<double>(total) / static_cast<double>(last - first);
    };
    points.push_back({{"round", first + 1},
                      {"edges", mean(sum.edges_scanned)},
                      {"messages", mean(sum.between_workers)}});
  }
  return points;
}

Json workers_of(const RunMetrics& metrics) {
  Json workers = Json::array();
  for (const auto& records : metrics.by_worker) {
    double compute = 0;
    double wait = 0;
    for (const RoundRecord& record : records) {
      compute += record.compute_seconds;
      wait += record.wait_seconds;
    }
    workers.push_back({{"compute", compute}, {"wait", wait}});
  }
  return workers;
}

Json line_data(const Study& study, const Line& line) {
  const std::size_t repeat = line.median_repeat();
  Json data{{"labels", line.labels},
            {"graph", line.cell.graph},
            {"partition", line.cell.partition},
            {"problem", line.cell.problem},
            {"baseline", line.is_baseline},
            {"error", line.result.error},
            {"seconds", line.seconds()},
            {"figures", Json::object()}};
  for (const auto& [name, cell] : median_record(study, line)) {
    if (!std::isnan(cell_number(cell))) data["figures"][name] = cell_number(cell);
  }
  const RunMetrics none;
  const RunMetrics& metrics =
      line.result.ok() && !line.is_baseline ? line.result.measured.repeats[repeat].metrics : none;
  data["activity"] = activity_of(metrics);
  data["workers"] = workers_of(metrics);
  return data;
}

Json study_data(const Study& study, const StudyResults& results, const std::vector<Line>& lines) {
  const TextTable table = summary_table(study, lines);
  Json data{{"name", study.path.filename().string()},
            {"version", BLOCKGRAPH_VERSION},
            {"cores", available_cores()},
            {"repeats", study.repeats},
            {"notes", notes_on(study, lines)},
            {"dimensions", study.dimensions},
            {"table", {{"rows", table.rows}, {"labels", table.labels}}},
            {"sketches", Json::object()},
            {"blocks", Json::object()}};
  for (const Line& line : lines) {
    data["lines"].push_back(line_data(study, line));
    if (line.result.ok())
      data["blocks"][std::to_string(line.cell.partition)] = line.result.measured.sketched_blocks;
  }
  for (const auto& [graph, sketch] : results.sketches) {
    Json points = Json::array();
    const auto brief = [](double place) { return std::round(place * 1000) / 1000; };
    for (const SketchPoint& point : sketch.points)
      points.push_back({brief(point.x), brief(point.y)});
    data["sketches"][std::to_string(graph)] = {
        {"points", points}, {"names", sketch.names}, {"ends", sketch.ends}};
  }
  return data;
}

/// With no `<` in it, no name can end its element.
std::string embeddable(const Json& data) {
  std::string text;
  for (const char c : data.dump(-1, ' ', false, Json::error_handler_t::replace))
    text += c == '<' ? R"(\u003c)" : std::string{c};
  return text;
}

}  // namespace

std::string report_page(const Study& study, const StudyResults& results,
                        const std::vector<Line>& lines) {
  std::string page;
  std::string_view rest = page_files.at("report.html");
  for (std::size_t start = 0; (start = rest.find("{{")) != std::string_view::npos;) {
    const std::size_t end = rest.find("}}", start);
    const std::string_view name = rest.substr(start + 2, end - start - 2);
    page += rest.substr(0, start);
    page += name == "data" ? embeddable(study_data(study, results, lines))
                           : std::string{page_files.at(name)};
    rest.remove_prefix(end + 2);
  }
  return page + std::string{rest};
}

}  // namespace blockgraph
