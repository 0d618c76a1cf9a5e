#pragma once

#include "blockgraph/study/lines.hpp"

namespace blockgraph {

/// report.html: the files of page/, Chart.js and the results, in one file that needs no network.
std::string report_page(const Study& study, const StudyResults& results,
                        const std::vector<Line>& lines);

}  // namespace blockgraph
