// What `cuconform sweep` prints and writes.
#pragma once

#include <string>
#include <vector>

#include "metrics/graph_sweep.hpp"
#include "report/format/content.hpp"

namespace cuconform {

// Lines of CSV, with their line feeds. An absent value is an empty field.
std::string sweep_csv_header();
std::string sweep_csv_row(const SweepRow& row);

// Cost against size, by the median where a size has several rows. `about` names the GPU and such.
std::string sweep_page(const std::vector<SweepRow>& rows, const Fields& about);

}  // namespace cuconform
